/* Answers the program's calls on descriptors and files in a way that can be undone.
 *
 * The standard streams are served from the channel, with no call to the kernel, until the program
 * does something to them, or to any file, that needs the real thing. */
#include "rewind.h"

#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

enum { CLOSE_RANGE = 436 };

void gainsay_make_files_real(void) { gainsay_move_streams_to_files(gainsay_rewinder->input_position); }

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
long gainsay_use_files(long number, const long a[6]) {
    gainsay_make_files_real();
    long result = pass_on(number, a);
    bool opens = number == SYS_open || number == SYS_openat || number == SYS_dup;
    if (opens && result >= FIRST_OF_OURS) gainsay_rewinder->must_retire = true;
    return result;
}

long gainsay_use_descriptor(long number, const long a[6]) {
    long result = serve_from_channel(number, a);
    if (result != UNSUPPORTED) return result;
    return (int)a[0] >= FIRST_OF_OURS ? UNSUPPORTED : gainsay_use_files(number, a);
}

void gainsay_close_files(void) {
    if (!gainsay_channel->streams_are_files) return;
    if (kernel(CLOSE_RANGE, 3, FIRST_OF_OURS - 1) < 0) quit(1);
    for (int stream = 0; stream < 3; stream++) kernel(SYS_dup2, STDIN_COPY + stream, stream);
}
