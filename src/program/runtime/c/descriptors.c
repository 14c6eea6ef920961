/* Answers the program's calls on descriptors and files in a way that can be undone.
 *
 * The standard streams are served from the channel, with no call to the kernel, until the program
 * does something to them, or to any file, that needs the real thing. */
#include "files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>

enum { CLOSE_RANGE = 436 };

/* These start afresh with the rest of the program's memory. */
static bool is_closed[3], has_used_files;

bool gainsay_has_used_files(void) { return has_used_files || gainsay_channel->streams_are_files; }

void gainsay_make_files_real(void) {
    if (gainsay_channel->streams_are_files) return;
    if (gainsay_peer) gainsay_leave_dialogue();
    gainsay_move_streams_to_files(gainsay_rewinder->input_position);
    gainsay_move_files_to_folder();
    for (int stream = 0; stream < 3; stream++) {
        if (is_closed[stream]) kernel(SYS_close, stream);
    }
}

long gainsay_read_from(struct reading source, char *into, uint64_t wanted) {
    uint64_t left = source.size - *source.position, count = wanted < left ? wanted : left;
    memcpy(into, source.bytes + *source.position, count);
    *source.position += count;
    return count;
}

long gainsay_seek_in(struct reading source, long offset, int whence) {
    long position = offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? *source.position : source.size);
    if ((unsigned)whence > SEEK_END || position < 0 || (uint64_t)position > source.size) return UNSUPPORTED;
    return *source.position = position;
}

static long describe_stream(int stream, uint64_t size, struct stat *status) {
    *status = gainsay_rewinder->stream_status[stream];
    status->st_size = size;
    status->st_blocks = (size + PAGE - 1) / PAGE * (PAGE / 512);
    return 0;
}

long gainsay_describe(uint64_t size, struct stat *status) { return describe_stream(STDIN_FILENO, size, status); }

uint64_t gainsay_total_size(const struct iovec *pieces, long count) {
    uint64_t total = 0;
    for (long index = 0; index < count; index++) {
        total += pieces[index].iov_len < CHANNEL_SIZE ? pieces[index].iov_len : CHANNEL_SIZE;
    }
    return total;
}

static long write_output(const struct iovec *pieces, long count) {
    struct reply *reply = current_reply();
    uint64_t total = gainsay_total_size(pieces, count);
    if (gainsay_peer) gainsay_before_speaking(total);
    if (reply->output_size + total > room_for_output()) return UNSUPPORTED;
    for (long index = 0; index < count; index++) {
        memcpy(reply->output + reply->output_size, pieces[index].iov_base, pieces[index].iov_len);
        reply->output_size += pieces[index].iov_len;
    }
    if (reply->output_size > gainsay_channel->output_limit) gainsay_end_execution(OUTPUT_LIMIT, 0);
    return total;
}

static long write_stderr(const struct iovec *pieces, long count) {
    uint64_t total = gainsay_total_size(pieces, count);
    if (!gainsay_channel->keeps_stderr) return total < CHANNEL_SIZE ? (long)total : UNSUPPORTED;
    has_used_files = true;
    return gainsay_log_stderr(pieces, count, total);
}

static long use_stream(int stream, long number, const long a[6]) {
    const struct request *request = current_request();
    struct reading input = {request->bytes + request->arguments_size, request->input_size,
                            &gainsay_rewinder->input_position};
    bool is_input = stream == STDIN_FILENO, is_output = stream == STDOUT_FILENO;
    bool is_pipe = gainsay_peer && (is_input || is_output);
    if (is_closed[stream]) return -EBADF;
    switch (number) {
    case SYS_read:
        if (!is_input) return UNSUPPORTED;
        return gainsay_read_from(is_pipe && a[2] ? gainsay_listen(input.position) : input, (char *)a[1], a[2]);
    case SYS_lseek: return is_pipe ? -ESPIPE : is_input ? gainsay_seek_in(input, a[1], a[2]) : UNSUPPORTED;
    case SYS_writev:
        return is_input ? UNSUPPORTED : (is_output ? write_output : write_stderr)((void *)a[1], (int)a[2]);
    case SYS_fstat: {
        struct stat *status = (struct stat *)a[1];
        describe_stream(stream, is_pipe ? 0 : is_input ? input.size : is_output * current_reply()->output_size, status);
        if (is_pipe) status->st_mode = S_IFIFO | 0600;
        return 0;
    }
    case SYS_close:
        is_closed[stream] = has_used_files = true;
        if (is_output) gainsay_tell_peer(HAS_HUNG_UP);
        return 0;
    case SYS_ioctl: return a[1] == TCGETS ? -ENOTTY : UNSUPPORTED;
    default: return UNSUPPORTED;
    }
}

static long use_path(long number, const long a[6]) {
    /* A file would get a closed stream's number. */
    if (!a[1] || is_closed[0] || is_closed[1] || is_closed[2]) return UNSUPPORTED;
    has_used_files = true;
    gainsay_channel->takes_files = true;
    if (number == SYS_openat) return gainsay_open_file((const char *)a[1], a[2]);
    return number == SYS_newfstatat ? gainsay_describe_path((const char *)a[1], (void *)a[2]) : UNSUPPORTED;
}

static long serve_from_channel(long number, const long a[6]) {
    int descriptor = a[0];
    if (gainsay_channel->streams_are_files) return UNSUPPORTED;
    if (descriptor == AT_FDCWD) return use_path(number, a);
    /* Two spellings of one call are served as one. */
    if (number == SYS_write) {
        return serve_from_channel(SYS_writev, (long[6]){a[0], (long)&(struct iovec){(void *)a[1], a[2]}, 1});
    }
    if (number == SYS_newfstatat && a[1] && !*(const char *)a[1] && a[3] & AT_EMPTY_PATH) {
        return serve_from_channel(SYS_fstat, (long[6]){a[0], a[2]});
    }
    return (unsigned)descriptor < 3 ? use_stream(descriptor, number, a) : gainsay_use_open_file(number, a);
}

/* Any path could be /dev/stdin, so the streams become real for all of these. */
static long use_kernel(long number, const long a[6]) {
    gainsay_make_files_real();
    long result = pass_on(number, a);
    bool opens = number == SYS_open || number == SYS_openat || number == SYS_dup;
    if (opens && result >= FIRST_OF_OURS) gainsay_rewinder->must_retire = true;
    return result;
}

long gainsay_use_descriptor(long number, const long a[6]) {
    long result = serve_from_channel(number, a);
    if (result != UNSUPPORTED) return result;
    return (int)a[0] >= FIRST_OF_OURS ? UNSUPPORTED : use_kernel(number, a);
}

long gainsay_use_files(long number, const long a[6]) {
    if (number != SYS_open) return use_kernel(number, a);
    return gainsay_use_descriptor(SYS_openat, (long[6]){AT_FDCWD, a[0], a[1], a[2]});
}

void gainsay_close_files(void) {
    if (!gainsay_channel->streams_are_files) return;
    if (kernel(CLOSE_RANGE, 3, FIRST_OF_OURS - 1) < 0) quit(1);
    for (int stream = 0; stream < 3; stream++) kernel(SYS_dup2, STDIN_COPY + stream, stream);
}
