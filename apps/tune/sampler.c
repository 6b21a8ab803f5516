/* Preloaded into the programs that `swell tune` runs. Each thread is interrupted after every millisecond of its own
 * time, and counts whether it was at work or within the runtime of MPI or OpenMP. So the program needs no rebuilding.
 * At exit a process appends one line to the file SWELL_SAMPLES: its rank or -1, and each thread's milliseconds of work.
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { kMostThreads = 4096, kNanoseconds = 1000000 };

/* These order nothing. */
static atomic_long worked[kMostThreads];
static atomic_int threads;
static pid_t process;

static int is_waiting(char* address) {
  static const char* const runtimes[] = {"/libmpi", "/libopen-", "/libpmi", "/mca_",    "/libuc",   "/libfabric",
                                         "/libpsm", "/libgomp",  "/libomp", "/libiomp", "/libevent"};
  if (address >= (char*)sched_yield && address < (char*)sched_yield + 32) return 1;
  struct dl_find_object object;
  if (_dl_find_object(address, &object) != 0) return 0;
  const char* const name = strrchr(object.dlfo_link_map->l_name, '/');
  for (size_t k = 0; name && k < sizeof runtimes / sizeof *runtimes; ++k) {
    if (strncmp(name, runtimes[k], strlen(runtimes[k])) == 0) return 1;
  }
  return 0;
}

static void on_tick(int signal, siginfo_t* tick, void* context) {
  (void)signal;
  const mcontext_t* const registers = &((ucontext_t*)context)->uc_mcontext;
#ifdef __x86_64__
  char* const address = (char*)registers->gregs[REG_RIP];
#else
  char* const address = (char*)registers->pc;
#endif
  if (tick->si_code == SI_TIMER && !is_waiting(address)) worked[tick->si_value.sival_int] += 1 + tick->si_overrun;
}

static int start_timer(timer_t* timer) {
  struct sigevent event = {
      .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX - 3, .sigev_value.sival_int = threads++};
  event._sigev_un._tid = gettid();
  const struct itimerspec period = {{0, kNanoseconds}, {0, kNanoseconds}};
  return process == getpid() && event.sigev_value.sival_int < kMostThreads &&
         timer_create(CLOCK_THREAD_CPUTIME_ID, &event, timer) == 0 && timer_settime(*timer, 0, &period, NULL) == 0;
}

struct start {
  void* (*function)(void*);
  void* argument;
};

static void* run_sampled(void* given) {
  const struct start start = *(struct start*)given;
  free(given);
  timer_t timer;
  const int is_timed = start_timer(&timer);
  void* const result = start.function(start.argument);
  if (is_timed) timer_delete(timer);
  return result;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*), void* argument) {
  __typeof__(pthread_create)* const create = (__typeof__(create))dlsym(RTLD_NEXT, "pthread_create");
  struct start* const start = malloc(sizeof *start);
  if (!start) return EAGAIN;
  *start = (struct start){function, argument};
  const int error = create(thread, attributes, run_sampled, start);
  if (error) free(start);
  return error;
}

__attribute__((constructor)) static void begin(void) {
  const struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
  timer_t timer;
  process = getpid();
  if (sigaction(SIGRTMAX - 3, &action, NULL) == 0) start_timer(&timer);
}

__attribute__((destructor)) static void end(void) {
  static const char* const variables[] = {"PMIX_RANK", "PMI_RANK", "SLURM_PROCID"};
  static char line[16 * kMostThreads]; /* So that the line is one write. */
  const char* const path = getenv("SWELL_SAMPLES");
  FILE* const file = path && process == getpid() ? fopen(path, "a") : NULL;
  if (!file) return;
  setvbuf(file, line, _IOFBF, sizeof line);
  const char* rank = NULL;
  for (size_t k = 0; k < sizeof variables / sizeof *variables && !rank; ++k) rank = getenv(variables[k]);
  fprintf(file, "%d", rank ? atoi(rank) : -1);
  for (int k = 0; k < threads && k < kMostThreads; ++k) fprintf(file, " %ld", (long)worked[k]);
  fputc('\n', file);
  fclose(file);
}
