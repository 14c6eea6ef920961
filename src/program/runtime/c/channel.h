/* The memory that gainsay shares with a server, and the server's side of the protocol.
 *
 * gainsay writes a batch of requests and sends a byte to WAKE_FD. The server executes as many as
 * it may, writes a reply for each, and sends a byte to WOKEN_FD. It also sends one when it starts.
 * Words are 64 bits, and each request, reply and record starts on a word.
 *
 * A server that sets `takes_files` gets its calls' files as records, and logs records of what they
 * write. For any other, gainsay keeps the files in the folder, and a call with files runs alone. */
#pragma once
#include "kernel.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

enum { WAKE_FD = 200, WOKEN_FD, CHANNEL_FD, FOLDER_FD, STDIN_COPY, STDOUT_COPY, STDERR_COPY };
/* One side of a dialogue starts with the other side's channel here. */
enum { PEER_FD = CHANNEL_FD + 1 };
/* Requests come before REPLIES, and those end at CHANNEL_SIZE. The log and the given files follow. */
enum { REPLIES = 16 << 20, CHANNEL_SIZE = 32 << 20 };
enum { LOG_START = CHANNEL_SIZE, LOG_SIZE = 4 << 20, MAPPED_SIZE = 64 << 20 };
/* The bits of `said`. An interactor has rejected if it ends with no status that accepts. */
enum { SAID_SIZE = (1 << 28) - 1, HAS_HUNG_UP = 1 << 28, HAS_REJECTED = 1 << 29 };
enum side { NO_SIDE, SOLUTION, INTERACTOR };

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
    uint64_t takes_files;
    uint64_t next_given, log_end; /* offsets into the channel */
    /* These are for a dialogue, which is a batch of one. */
    uint64_t side, said, is_listening, has_heard_the_end;
    uint64_t unused[11];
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

enum record_kind { REPLACES, APPENDS };

/* A file, or a piece of one. A name that ends in a slash is a folder, and an empty one is standard error. */
struct record {
    uint64_t call; /* its index plus one; 0 ends the given files */
    uint64_t kind, name_size, size;
    char bytes[]; /* the name, ended by a NUL, and then the contents */
};

extern struct channel *gainsay_channel;
/* The other side's channel, or NULL outside a dialogue. */
extern const struct channel *gainsay_peer;

static inline uint64_t whole_words(uint64_t size) { return (size + 7) & ~(uint64_t)7; }

static inline uint64_t record_size(const struct record *record) {
    return sizeof *record + whole_words(record->name_size + record->size);
}

static inline const struct record *record_after(const struct record *record) {
    return (const struct record *)((const char *)record + record_size(record));
}

static inline bool is_current(const struct record *record) { return record->call == gainsay_channel->done + 1; }

static inline const struct record *first_given(void) {
    return (const struct record *)((char *)gainsay_channel + gainsay_channel->next_given);
}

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
/* Lets the other side of a dialogue, if there is one, see the output so far and these flags. */
void gainsay_tell_peer(uint64_t flags);
/* `usage` is that of the process that ran the program, over all of its life. */
void gainsay_finish_call(enum ending ending, int code, const struct rusage *usage);
