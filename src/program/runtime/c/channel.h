/* The memory that gainsay shares with a server, and the server's side of the protocol.
 *
 * gainsay writes a batch of requests and sends a byte to WAKE_FD. The server executes as many as
 * it may, writes a reply for each, and sends a byte to WOKEN_FD. It also sends one when it starts.
 * Words are 64 bits, and each request and reply starts on a word. */
#pragma once
#include "kernel.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

enum { WAKE_FD = 200, WOKEN_FD, CHANNEL_FD, FOLDER_FD, STDIN_COPY, STDOUT_COPY, STDERR_COPY };
enum { CHANNEL_SIZE = 32 << 20 };

struct channel {
    uint64_t count;      /* of requests; the server lowers it to end a batch early */
    uint64_t done;       /* replies that are complete */
    uint64_t started_at; /* CLOCK_MONOTONIC nanoseconds, or 0 between executions */
    uint64_t worker;     /* the process whose memory to watch */
    uint64_t output_limit, memory_limit, time_limit;
    uint64_t stop_at;                  /* start no further execution after this time */
    uint64_t next_request, next_reply; /* offsets into the channel */
    uint64_t keeps_stderr;             /* standard error is a file that gainsay reads */
    /* These three are between the fork server and its child. */
    uint64_t streams_are_files;
    uint64_t unsupported_call; /* the number of the system call that ended rewinding, plus one */
    uint64_t processor_time;   /* what the child had used when its last execution ended */
    uint64_t unused[18];
    char objection[256]; /* why the program cannot stay in this mode */
};

struct request {
    uint64_t has_seed, seed, arguments_size, input_size;
    char bytes[]; /* the arguments, each ended by a NUL, and then the input */
};

enum ending { EXITED = 1, SIGNALLED, OUTPUT_LIMIT, MEMORY_LIMIT, UNDECIDED };

struct reply {
    uint64_t ending, code, nanoseconds, output_size, processor_nanoseconds;
    char output[];
};

extern struct channel *gainsay_channel;

static inline struct request *current_request(void) {
    return (struct request *)((char *)gainsay_channel + gainsay_channel->next_request);
}

static inline struct reply *current_reply(void) {
    return (struct reply *)((char *)gainsay_channel + gainsay_channel->next_reply);
}

static inline uint64_t room_for_output(void) {
    return CHANNEL_SIZE - gainsay_channel->next_reply - sizeof(struct reply);
}

bool gainsay_open_channel(int argc, char **argv);
uint64_t gainsay_now(void);
void gainsay_object(const char *why);
/* Returns when there is a request to execute. */
void gainsay_await_call(void);
/* Starts the clock, and gives the program its arguments and seed. */
void gainsay_begin_call(void);
/* Makes descriptors 0 and 1 hold the input, and the output so far. */
void gainsay_move_streams_to_files(uint64_t input_position);
/* `usage` is that of the process that ran the program, over all of its life. */
void gainsay_finish_call(enum ending ending, int code, const struct rusage *usage);
