/* A kernel is a file `kernels/NUMBER_name.c` that defines the four things below, and is built for each target. */
#ifndef SWELL_WAVEBENCH_KERNEL_H
#define SWELL_WAVEBENCH_KERNEL_H

struct sizes {
  long x, y, z, components; /* 0 for one that the kernel does not use. */
};

struct kernel {
  int number;
  const char *name, *target;
  int vector_bytes;

  const struct sizes* paper_sizes; /* Ends with zeros. */
  double (*bytes)(struct sizes n);
  void (*fill)(struct sizes n, void* state); /* Which starts as zeros. */
  void (*sweep)(struct sizes n, void* state);
};

#endif
