/* The runtime's own system calls, which the rewinder must not intercept. */
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef __GLIBC__
#error "only glibc passes argv to constructors"
#endif

/* In switch.c, where that is linked. */
__attribute__((weak)) long gainsay_gate(long number, long a, long b, long c, long d, long e, long f);

/* Returns -errno on failure, and leaves the program's errno alone. */
static inline long kernel6(long number, long a, long b, long c, long d, long e, long f) {
    if (gainsay_gate) return gainsay_gate(number, a, b, c, d, e, f);
    int programs_errno = errno;
    long result = syscall(number, a, b, c, d, e, f);
    if (result == -1) result = -errno;
    errno = programs_errno;
    return result;
}

#define KERNEL_(number, a, b, c, d, e, f, ...) \
    kernel6(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define kernel(...) KERNEL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

__attribute__((noreturn)) static inline void quit(int status) {
    for (;;) kernel(SYS_exit_group, status);
}
