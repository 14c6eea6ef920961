/* What descriptors.c, files.c and dialogue.c share. */
#pragma once
#include "rewind.h"

#include <sys/uio.h>

/* Bytes that a descriptor reads from the channel. */
struct reading {
    const char *bytes;
    uint64_t size, *position;
};

/* files.c. Each `long` is what the kernel would give, or UNSUPPORTED. */
long gainsay_open_file(const char *path, int flags);
long gainsay_describe_path(const char *path, struct stat *status);
long gainsay_use_open_file(long number, const long arguments[6]);
long gainsay_log_stderr(const struct iovec *pieces, long count, uint64_t total);
/* Writes the call's files into the folder, and opens those that are open. */
void gainsay_move_files_to_folder(void);

/* descriptors.c */
long gainsay_read_from(struct reading, char *into, uint64_t wanted);
long gainsay_seek_in(struct reading, long offset, int whence);
long gainsay_describe(uint64_t size, struct stat *status);
/* The sum of their sizes, or more than the channel holds. */
uint64_t gainsay_total_size(const struct iovec *pieces, long count);

/* dialogue.c */
/* What the other side has said, once that reaches past `position` or it has hung up. */
struct reading gainsay_listen(uint64_t *position);
/* Ends the execution if the other side has stopped listening, or if this much more is too much. */
void gainsay_before_speaking(uint64_t size);
/* Ends the process, and leaves the dialogue to fresh ones. */
__attribute__((noreturn)) void gainsay_leave_dialogue(void);
