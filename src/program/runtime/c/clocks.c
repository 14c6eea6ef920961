/* The clocks that the C library reads with no system call. The linker sends their users here.
 *
 * A program that noted the time in its set-up must not find, in a later execution, that all the
 * time since has passed. So its clocks go on from where the set-up ended. */
#include "rewind.h"

#include <sys/time.h>
#include <time.h>

enum { SECOND = 1000000000 };

static uint64_t lag;

void gainsay_hold_clocks_back(uint64_t nanoseconds) {
    if (gainsay_rewinder->has_read_clock) lag = nanoseconds;
}

int __real_clock_gettime(clockid_t, struct timespec *);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now) {
    int result = __real_clock_gettime(clock, now);
    if (result < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) return result;
    struct rewinder *rewinder = gainsay_rewinder;
    if (rewinder && rewinder->is_timing_set_up) rewinder->has_read_clock = rewinder->has_read_entropy = true;
    if (lag && clock >= 0) {
        uint64_t held_back = (uint64_t)now->tv_sec * SECOND + now->tv_nsec - lag;
        *now = (struct timespec){held_back / SECOND, held_back % SECOND};
    }
    return result;
}

/* These are weak, as a program may have a global of such a name, and a generator has entropy.c's. */
__attribute__((weak)) time_t time(time_t *copy) {
    struct timespec now;
    __wrap_clock_gettime(CLOCK_REALTIME, &now);
    if (copy) *copy = now.tv_sec;
    return now.tv_sec;
}

/* Under another name, as the header's prototype varies. */
__attribute__((weak)) int time_of_day(struct timeval *into, struct timezone *zone) __asm__("gettimeofday");
int time_of_day(struct timeval *into, struct timezone *zone) {
    struct timespec now;
    __wrap_clock_gettime(CLOCK_REALTIME, &now);
    if (into) *into = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    if (zone) *zone = (struct timezone){0};
    return 0;
}
