/* Lists one build of one kernel in a section, where the command finds it. */
#include KERNEL_FILE

static const struct kernel kernel = {KERNEL_NUMBER, KERNEL_NAME, KERNEL_TARGET, KERNEL_BYTES,
                                     paper_sizes,   bytes,       fill,          sweep};
__attribute__((section("swell_kernels"), used)) static const struct kernel* const entry = &kernel;
