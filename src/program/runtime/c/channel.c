#include "channel.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

__attribute__((weak)) void gainsay_reseed(uint64_t seed);        /* in generators */
__attribute__((weak)) void gainsay_quick_clock(struct timespec *); /* with the rewinder */

enum { KATTIS_ACCEPTANCE = 42 };

struct channel *gainsay_channel;
const struct channel *gainsay_peer;
static int argument_count;
static char **arguments;

bool gainsay_open_channel(int argc, char **argv) {
    argument_count = argc;
    arguments = argv;
    gainsay_channel = mmap(0, MAPPED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_FD, 0);
    if (gainsay_channel == MAP_FAILED) return false;
    if (gainsay_channel->side) gainsay_peer = mmap(0, CHANNEL_SIZE, PROT_READ, MAP_SHARED, PEER_FD, 0);
    long folder = kernel(SYS_openat, AT_FDCWD, ".", O_RDONLY | O_DIRECTORY);
    kernel(SYS_dup3, folder, FOLDER_FD, O_CLOEXEC);
    kernel(SYS_close, folder);
    kernel(SYS_close, CHANNEL_FD);
    kernel(SYS_fcntl, WAKE_FD, F_SETFD, FD_CLOEXEC);
    kernel(SYS_fcntl, WOKEN_FD, F_SETFD, FD_CLOEXEC);
    for (int stream = 0; stream < 3; stream++) {
        if (kernel(SYS_dup3, stream, STDIN_COPY + stream, O_CLOEXEC) < 0) return false;
    }
    return gainsay_peer != MAP_FAILED && folder >= 0;
}

uint64_t gainsay_now(void) {
    struct timespec now;
    if (gainsay_quick_clock) {
        gainsay_quick_clock(&now);
    } else {
        kernel(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    }
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void gainsay_object(const char *why) {
    strncpy(gainsay_channel->objection, why, sizeof gainsay_channel->objection - 1);
}

void gainsay_await_call(void) {
    char byte = 0;
    if (gainsay_channel->done < gainsay_channel->count) return;
    if (kernel(SYS_write, WOKEN_FD, &byte, 1) != 1) quit(0);
    if (kernel(SYS_read, WAKE_FD, &byte, 1) != 1) quit(0);
}

void gainsay_begin_call(void) {
    struct request *request = current_request();
    /* The C library has kept argc, so gainsay starts a new server when that changes. */
    char *argument = request->bytes;
    for (int index = 1; index < argument_count; index++) {
        arguments[index] = argument;
        argument += strlen(argument) + 1;
    }
    if (request->has_seed && gainsay_reseed) gainsay_reseed(request->seed);
    current_reply()->output_size = 0;
    gainsay_channel->streams_are_files = false;
    __atomic_store_n(&gainsay_channel->started_at, gainsay_now(), __ATOMIC_RELEASE);
}

void gainsay_move_streams_to_files(uint64_t input_position) {
    struct request *request = current_request();
    struct reply *reply = current_reply();
    if (gainsay_channel->streams_are_files) return;
    gainsay_channel->streams_are_files = true;
    kernel(SYS_lseek, STDIN_COPY, 0, SEEK_SET);
    kernel(SYS_write, STDIN_COPY, request->bytes + request->arguments_size, request->input_size);
    kernel(SYS_ftruncate, STDIN_COPY, request->input_size);
    kernel(SYS_lseek, STDIN_COPY, input_position, SEEK_SET);
    if (reply->output_size) kernel(SYS_write, STDOUT_COPY, reply->output, reply->output_size);
}

/* Leaves the file empty, and returns the size that it had. */
static uint64_t take_output_from_file(struct reply *reply) {
    uint64_t size = kernel(SYS_lseek, STDOUT_COPY, 0, SEEK_END);
    uint64_t wanted = size < room_for_output() ? size : room_for_output();
    kernel(SYS_lseek, STDOUT_COPY, 0, SEEK_SET);
    long taken = kernel(SYS_read, STDOUT_COPY, reply->output, wanted);
    reply->output_size = taken < 0 ? 0 : taken;
    kernel(SYS_ftruncate, STDOUT_COPY, 0);
    kernel(SYS_lseek, STDOUT_COPY, 0, SEEK_SET);
    return size;
}

static bool folder_is_empty(void) {
    enum { SIZE_OF_DOT_ENTRIES = 48 };
    char entries[512];
    kernel(SYS_lseek, FOLDER_FD, 0, SEEK_SET);
    return kernel(SYS_getdents64, FOLDER_FD, entries, sizeof entries) == SIZE_OF_DOT_ENTRIES;
}

void gainsay_tell_peer(uint64_t flags) {
    struct channel *channel = gainsay_channel;
    if (!gainsay_peer) return;
    uint64_t said = (channel->said & ~(uint64_t)SAID_SIZE) | flags | current_reply()->output_size;
    if (__atomic_exchange_n(&channel->said, said, __ATOMIC_SEQ_CST) == said) return;
    if (__atomic_load_n(&gainsay_peer->is_listening, __ATOMIC_SEQ_CST)) {
        kernel(SYS_futex, &channel->said, FUTEX_WAKE, 1);
    }
}

/* Says whether the call had any. */
static bool skip_given_files(void) {
    bool had_files = is_current(first_given());
    while (is_current(first_given())) gainsay_channel->next_given += record_size(first_given());
    return had_files;
}

static uint64_t nanoseconds(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

void gainsay_finish_call(enum ending ending, int code, const struct rusage *usage) {
    struct channel *channel = gainsay_channel;
    struct request *request = current_request();
    struct reply *reply = current_reply();
    uint64_t now = gainsay_now();
    bool is_last = now >= channel->stop_at || channel->objection[0];
    bool had_files = skip_given_files();
    bool accepts = ending == EXITED && (code == 0 || code == KATTIS_ACCEPTANCE);
    gainsay_tell_peer(HAS_HUNG_UP | (channel->side == INTERACTOR && !accepts ? HAS_REJECTED : 0));

    if (channel->streams_are_files) {
        uint64_t size = take_output_from_file(reply);
        if (size > reply->output_size) ending = UNDECIDED;
        if (size > channel->output_limit) ending = OUTPUT_LIMIT;
        /* gainsay reads and empties the folder between batches. */
        is_last = is_last || had_files || (channel->done + 1 < channel->count && !folder_is_empty());
    }
    if ((uint64_t)usage->ru_maxrss * 1024 > channel->memory_limit) ending = UNDECIDED;
    reply->ending = ending;
    reply->code = code;
    reply->nanoseconds = now - channel->started_at;
    uint64_t used = nanoseconds(usage->ru_utime) + nanoseconds(usage->ru_stime);
    reply->processor_nanoseconds = used - channel->processor_time;
    channel->processor_time = used;
    channel->next_request +=
        sizeof *request + whole_words(request->arguments_size + request->input_size);
    channel->next_reply += sizeof *reply + whole_words(reply->output_size);

    is_last = is_last || ending > SIGNALLED || reply->nanoseconds > channel->time_limit;
    bool is_full = channel->next_reply > CHANNEL_SIZE / 4 * 3 || channel->log_end > LOG_START + LOG_SIZE / 2;
    if (is_last || is_full) channel->count = channel->done + 1;
    /* In this order, so that gainsay never charges this execution's time to the next. */
    __atomic_store_n(&channel->started_at, 0, __ATOMIC_RELEASE);
    __atomic_store_n(&channel->done, channel->done + 1, __ATOMIC_RELEASE);
}
