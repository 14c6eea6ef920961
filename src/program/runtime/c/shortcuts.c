/* The linker sends the C library's commonest calls here (--wrap), which saves a signal or a lock for
 * each. This is only for speed: a system call that does not come this way is trapped, and answered the same. */
#include "rewind.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <termios.h>

extern void *__curbrk;

static long answer(long number, long a, long b, long c) {
    /* Only mmap has more arguments, and only blocks are mapped this way. */
    bool maps = number == SYS_mmap;
    long result = gainsay_emulate(number, (long[6]){a, b, c, maps ? BLOCK_FLAGS : 0, -maps});
    if (result >= 0 || result == UNSUPPORTED) return result;
    errno = -result;
    return -1;
}

/* On our own stack: like the kernel, we leave nothing on the program's. */
static inline long emulate(long number, long a, long b, long c) {
    if (!is_rewinding()) return UNSUPPORTED;
    return gainsay_call_on(number, a, b, c, answer, gainsay_rewinder->stack_top);
}

#define SHORTCUT(name, number)                                           \
    long __real_##name(long, long, long);                                \
    long __wrap_##name(long a, long b, long c) {                         \
        long result = emulate(number, a, b, c);                          \
        return result == UNSUPPORTED ? __real_##name(a, b, c) : result;  \
    }

SHORTCUT(read, SYS_read)
SHORTCUT(__read, SYS_read)
SHORTCUT(write, SYS_write)
SHORTCUT(__write, SYS_write)
SHORTCUT(writev, SYS_writev)
SHORTCUT(__fstat64, SYS_fstat)
SHORTCUT(lseek64, SYS_lseek)
SHORTCUT(__lseek64, SYS_lseek)
SHORTCUT(__open, SYS_open)
SHORTCUT(__close_nocancel, SYS_close)
SHORTCUT(__munmap, SYS_munmap)
SHORTCUT(_exit, SYS_exit_group)

long gainsay_map_block(void *wanted, size_t size) { return emulate(SYS_mmap, (long)wanted, size, BLOCK_ACCESS); }

int __real_isatty(int);
int __wrap_isatty(int descriptor) {
    static struct termios settings;
    long result = emulate(SYS_ioctl, descriptor, TCGETS, (long)&settings);
    return result == UNSUPPORTED ? __real_isatty(descriptor) : result == 0;
}

/* cout and cerr write through these, and each read from cin flushes cout. Their lock costs more than
 * their work, and a process that rewinds has one thread. */
static bool needs_no_lock(FILE *stream) { return (stream == stdout || stream == stderr) && is_rewinding(); }

int __real_fflush(FILE *);
int __wrap_fflush(FILE *stream) { return needs_no_lock(stream) ? fflush_unlocked(stream) : __real_fflush(stream); }

size_t __real_fwrite(const void *, size_t, size_t, FILE *);
size_t __wrap_fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    return (needs_no_lock(stream) ? fwrite_unlocked : __real_fwrite)(items, size, count, stream);
}

int __real___brk(void *);
int __wrap___brk(void *wanted) {
    if (emulate(SYS_brk, (long)wanted, 0, 0) != (long)wanted) return __real___brk(wanted);
    __curbrk = wanted;
    return 0;
}
