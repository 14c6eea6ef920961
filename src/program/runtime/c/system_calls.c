/* Answers the program's system calls in a way that can be undone. */
#include "rewind.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <time.h>

enum { STATX = 332 };

static long map(const long a[6]) {
    if (!(a[3] & MAP_ANONYMOUS)) gainsay_make_files_real();
    return gainsay_add_mapping(a);
}

/* Programs compare clock() with their time limit, so it must start from zero each time. */
static long read_clock(const long a[6]) {
    if (a[0] != CLOCK_PROCESS_CPUTIME_ID && a[0] != CLOCK_THREAD_CPUTIME_ID) {
        return (int)a[0] < 0 ? UNSUPPORTED : pass_on(SYS_clock_gettime, a);
    }
    uint64_t elapsed = gainsay_now() - gainsay_channel->started_at;
    *(struct timespec *)a[1] = (struct timespec){elapsed / 1000000000, elapsed % 1000000000};
    return 0;
}

long gainsay_emulate(long number, const long a[6]) {
    if (gainsay_rewinder->is_timing_set_up) gainsay_follow_set_up(number, a);
    switch (number) {
    case SYS_exit:
    case SYS_exit_group: gainsay_end_execution(EXITED, a[0] & 0xff);
    case SYS_brk: return gainsay_move_break(a[0]);
    case SYS_mmap: return map(a);
    case SYS_munmap:
    case SYS_mremap: return gainsay_change_mapping(number, a);
    case SYS_clock_gettime: return read_clock(a);
    case SYS_rt_sigaction: return gainsay_ignore_broken_pipes(a);
    case SYS_prlimit64: return a[2] ? UNSUPPORTED : pass_on(number, a);

    case SYS_dup2:
    case SYS_dup3: return (int)a[1] >= FIRST_OF_OURS ? UNSUPPORTED : gainsay_use_descriptor(number, a);
    case SYS_fcntl:
        return a[1] == F_GETFL || a[1] == F_GETFD ? gainsay_use_descriptor(number, a) : UNSUPPORTED;
    case SYS_ioctl:
        return a[1] == TCGETS || a[1] == FIONREAD ? gainsay_use_descriptor(number, a) : UNSUPPORTED;
    case SYS_read: case SYS_readv: case SYS_pread64: case SYS_write: case SYS_writev:
    case SYS_pwrite64: case SYS_lseek: case SYS_fstat: case SYS_newfstatat: case STATX:
    case SYS_close: case SYS_dup: case SYS_openat:
        return gainsay_use_descriptor(number, a);
    case SYS_open: case SYS_stat: case SYS_lstat: case SYS_access: case SYS_readlink:
    case SYS_unlink: case SYS_rename: case SYS_mkdir:
        return gainsay_use_files(number, a);

    /* These leave nothing behind. */
    case SYS_gettimeofday: case SYS_time: case SYS_clock_getres: case SYS_nanosleep:
    case SYS_clock_nanosleep: case SYS_getrandom: case SYS_getpid: case SYS_gettid:
    case SYS_getppid: case SYS_getuid: case SYS_geteuid: case SYS_getgid: case SYS_getegid:
    case SYS_getcwd: case SYS_uname: case SYS_sysinfo: case SYS_sched_yield:
    case SYS_sched_getaffinity: case SYS_futex:
        return pass_on(number, a);
    default: return UNSUPPORTED;
    }
}

void gainsay_undo_system_calls(void) {
    gainsay_give_memory_back();
    gainsay_close_files();
}
