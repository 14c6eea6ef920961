/* Answers the program's system calls in a way that can be undone.
 *
 * The standard streams are served from the channel, with no call to the kernel, until the program
 * does something to them, or to any file, that needs the real thing. */
#include "rewind.h"

#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <time.h>

enum { CLOSE_RANGE = 436, STATX = 332, FIRST_OF_OURS = WAKE_FD };

static long read_input(char *into, uint64_t wanted) {
    const struct request *request = current_request();
    uint64_t position = gainsay_rewinder->input_position;
    uint64_t left = request->input_size - position, count = wanted < left ? wanted : left;
    memcpy(into, request->bytes + request->arguments_size + position, count);
    gainsay_rewinder->input_position += count;
    return count;
}

static long write_output(int stream, const struct iovec *pieces, long count) {
    struct reply *reply = current_reply();
    uint64_t total = 0;
    for (long index = 0; index < count; index++) {
        if (pieces[index].iov_len > CHANNEL_SIZE) return UNSUPPORTED;
        total += pieces[index].iov_len;
    }
    if (stream == STDERR_FILENO) return gainsay_channel->keeps_stderr ? UNSUPPORTED : (long)total;
    if (reply->output_size + total > room_for_output()) return UNSUPPORTED;
    for (long index = 0; index < count; index++) {
        memcpy(reply->output + reply->output_size, pieces[index].iov_base, pieces[index].iov_len);
        reply->output_size += pieces[index].iov_len;
    }
    if (reply->output_size > gainsay_channel->output_limit) gainsay_end_execution(OUTPUT_LIMIT, 0);
    return total;
}

static long describe_stream(int stream, struct stat *status) {
    *status = gainsay_rewinder->stream_status[stream];
    if (stream == STDIN_FILENO) status->st_size = current_request()->input_size;
    if (stream == STDOUT_FILENO) status->st_size = current_reply()->output_size;
    status->st_blocks = (status->st_size + PAGE - 1) / PAGE * (PAGE / 512);
    return 0;
}

static long seek_input(long offset, int whence) {
    long size = current_request()->input_size, position = gainsay_rewinder->input_position;
    position = offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : size);
    if ((unsigned)whence > SEEK_END || position < 0 || position > size) return UNSUPPORTED;
    return gainsay_rewinder->input_position = position;
}

static long serve_from_channel(long number, const long a[6]) {
    int stream = a[0];
    if (gainsay_channel->streams_are_files || stream < 0 || stream > 2) return UNSUPPORTED;
    bool is_input = stream == STDIN_FILENO;
    switch (number) {
    case SYS_read: return is_input ? read_input((char *)a[1], a[2]) : UNSUPPORTED;
    case SYS_lseek: return is_input ? seek_input(a[1], a[2]) : UNSUPPORTED;
    case SYS_write:
        return is_input ? UNSUPPORTED : write_output(stream, &(struct iovec){(void *)a[1], a[2]}, 1);
    case SYS_writev: return is_input ? UNSUPPORTED : write_output(stream, (void *)a[1], (int)a[2]);
    case SYS_fstat: return describe_stream(stream, (struct stat *)a[1]);
    case SYS_newfstatat:
        if (!a[1] || *(const char *)a[1] || !(a[3] & AT_EMPTY_PATH)) return UNSUPPORTED;
        return describe_stream(stream, (struct stat *)a[2]);
    case SYS_ioctl: return a[1] == TCGETS ? -ENOTTY : UNSUPPORTED;
    default: return UNSUPPORTED;
    }
}

/* Any path could be /dev/stdin, so the streams become real for all of these. */
static long use_files(long number, const long a[6]) {
    gainsay_move_streams_to_files(gainsay_rewinder->input_position);
    long result = pass_on(number, a);
    bool opens = number == SYS_open || number == SYS_openat || number == SYS_dup;
    if (opens && result >= FIRST_OF_OURS) gainsay_rewinder->must_retire = true;
    return result;
}

static long use_descriptor(long number, const long a[6]) {
    long result = serve_from_channel(number, a);
    if (result != UNSUPPORTED) return result;
    return (int)a[0] >= FIRST_OF_OURS ? UNSUPPORTED : use_files(number, a);
}

static long map(const long a[6]) {
    if (!(a[3] & MAP_ANONYMOUS)) gainsay_move_streams_to_files(gainsay_rewinder->input_position);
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
    switch (number) {
    case SYS_exit:
    case SYS_exit_group: gainsay_end_execution(EXITED, a[0] & 0xff);
    case SYS_brk: return gainsay_move_break(a[0]);
    case SYS_mmap: return map(a);
    case SYS_munmap:
    case SYS_mremap: return gainsay_change_mapping(number, a);
    case SYS_clock_gettime: return read_clock(a);
    case SYS_prlimit64: return a[2] ? UNSUPPORTED : pass_on(number, a);

    case SYS_dup2:
    case SYS_dup3: return (int)a[1] >= FIRST_OF_OURS ? UNSUPPORTED : use_descriptor(number, a);
    case SYS_fcntl:
        return a[1] == F_GETFL || a[1] == F_GETFD ? use_descriptor(number, a) : UNSUPPORTED;
    case SYS_ioctl:
        return a[1] == TCGETS || a[1] == FIONREAD ? use_descriptor(number, a) : UNSUPPORTED;
    case SYS_read: case SYS_readv: case SYS_pread64: case SYS_write: case SYS_writev:
    case SYS_pwrite64: case SYS_lseek: case SYS_fstat: case SYS_newfstatat: case STATX:
    case SYS_close: case SYS_dup: case SYS_openat:
        return use_descriptor(number, a);
    case SYS_open: case SYS_stat: case SYS_lstat: case SYS_access: case SYS_readlink:
    case SYS_unlink: case SYS_rename: case SYS_mkdir:
        return use_files(number, a);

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
    if (gainsay_channel->streams_are_files) {
        if (kernel(CLOSE_RANGE, 3, FIRST_OF_OURS - 1) < 0) quit(1);
        for (int stream = 0; stream < 3; stream++) kernel(SYS_dup2, STDIN_COPY + stream, stream);
    }
}
