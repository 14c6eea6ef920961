/* Serves the files of a checker or an interactor from the channel, so that it needs no folder.
 *
 * A file is either read as it was given, or added to through one descriptor at a time, which logs what
 * it writes. Anything else is UNSUPPORTED, and the files then become real. */
#include "files.h"

#include <fcntl.h>
#include <string.h>

enum { FIRST_FILE = 3, MOST_OPEN = 8, LONGEST_NAME = 200 };
/* Each opening reads the call's whole log. */
enum { MOST_OPENINGS = 256 };

/* These start afresh with the rest of the program's memory. */
static struct open_file {
    const struct record *record; /* the given file, or the log's entry for its opening */
    int flags;
    uint64_t position;
} files[MOST_OPEN];
static const struct record *first_logged;
static int openings;

static const struct record *record_at(uint64_t offset) {
    return (const struct record *)((char *)gainsay_channel + offset);
}

#define EACH_GIVEN(it) (const struct record *it = first_given(); is_current(it); it = record_after(it))
#define EACH_LOGGED(it)                                                                     \
    (const struct record *it = first_logged; it && it < record_at(gainsay_channel->log_end); \
     it = record_after(it))

static const char *contents(const struct record *record) { return record->bytes + record->name_size; }

static bool is_written(const struct open_file *file) { return file->flags & O_WRONLY; }

static const struct record *given_file(const char *name) {
    for EACH_GIVEN(it) {
        if (strcmp(it->bytes, name) == 0) return it;
    }
    return NULL;
}

static bool is_folder(const char *name, size_t length) {
    for EACH_GIVEN(it) {
        if (strncmp(it->bytes, name, length) == 0 && it->bytes[length] == '/') return true;
    }
    return false;
}

/* Spells the path as gainsay does, with single slashes. */
static bool normalise(const char *path, char name[LONGEST_NAME]) {
    size_t length = 0;
    for (; *path && length < LONGEST_NAME - 1; path++) {
        bool starts_a_part = length == 0 || name[length - 1] == '/';
        if (starts_a_part && (*path == '.' || (*path == '/' && length == 0))) return false;
        if (!starts_a_part || *path != '/') name[length++] = *path;
    }
    name[length] = 0;
    return length > 0 && !*path;
}

/* Says whether the call has written the file, and brings its size up to date. */
static bool apply_log(const char *name, uint64_t *size) {
    bool is_logged = false;
    for EACH_LOGGED(it) {
        if (strcmp(it->bytes, name) != 0) continue;
        *size = (it->kind == APPENDS ? *size : 0) + it->size;
        is_logged = true;
    }
    return is_logged;
}

static const struct record *log_record(const char *name, enum record_kind kind, const struct iovec *pieces,
                                       long count, uint64_t size) {
    struct channel *channel = gainsay_channel;
    struct record head = {channel->done + 1, kind, strlen(name) + 1, size};
    if (size > LOG_SIZE || channel->log_end + record_size(&head) > LOG_START + LOG_SIZE) return NULL;
    struct record *record = (struct record *)record_at(channel->log_end);
    *record = head;
    char *end = mempcpy(record->bytes, name, head.name_size);
    for (long index = 0; index < count; index++) end = mempcpy(end, pieces[index].iov_base, pieces[index].iov_len);
    channel->log_end += record_size(record);
    if (!first_logged) first_logged = record;
    return record;
}

long gainsay_log_stderr(const struct iovec *pieces, long count, uint64_t total) {
    return log_record("", APPENDS, pieces, count, total) ? (long)total : UNSUPPORTED;
}

static bool can_write(const char *name) {
    for (int index = 0; index < MOST_OPEN; index++) {
        if (files[index].record && strcmp(files[index].record->bytes, name) == 0) return false;
    }
    const char *slash = strrchr(name, '/');
    return (!slash || (slash[1] && is_folder(name, slash - name))) && !is_folder(name, strlen(name));
}

long gainsay_open_file(const char *path, int flags) {
    char name[LONGEST_NAME];
    struct open_file *file = files;
    while (file < files + MOST_OPEN && file->record) file++;
    if (file == files + MOST_OPEN || !is_current(first_given())) return UNSUPPORTED;
    if (++openings > MOST_OPENINGS || !normalise(path, name)) return UNSUPPORTED;

    const struct record *given = given_file(name), *record = NULL;
    uint64_t size = given ? given->size : 0;
    bool is_as_given = !apply_log(name, &size) && name[strlen(name) - 1] != '/';
    switch (flags & ~O_CLOEXEC) {
    case O_RDONLY: record = is_as_given ? given : NULL; break;
    case O_WRONLY | O_CREAT | O_APPEND:
    case O_WRONLY | O_CREAT | O_TRUNC:
        if (can_write(name)) record = log_record(name, flags & O_TRUNC ? REPLACES : APPENDS, NULL, 0, 0);
    }
    if (!record) return UNSUPPORTED;
    *file = (struct open_file){record, flags, flags & O_APPEND ? size : 0};
    return FIRST_FILE + (file - files);
}

long gainsay_describe_path(const char *path, struct stat *status) {
    char name[LONGEST_NAME];
    if (!normalise(path, name)) return UNSUPPORTED;
    size_t length = strlen(name);
    if (is_folder(name, length - (name[length - 1] == '/'))) return kernel(SYS_fstat, FOLDER_FD, status);
    const struct record *given = given_file(name);
    uint64_t size = given ? given->size : 0;
    return apply_log(name, &size) || given ? gainsay_describe(size, status) : UNSUPPORTED;
}

static long write_file(struct open_file *file, const struct iovec *pieces, long count) {
    uint64_t total = gainsay_total_size(pieces, count);
    if (!is_written(file) || !log_record(file->record->bytes, APPENDS, pieces, count, total)) return UNSUPPORTED;
    file->position += total;
    return total;
}

long gainsay_use_open_file(long number, const long a[6]) {
    unsigned index = (int)a[0] - FIRST_FILE;
    if (index >= MOST_OPEN || !files[index].record) return UNSUPPORTED;
    struct open_file *file = &files[index];
    struct reading reading = {contents(file->record), file->record->size, &file->position};
    switch (number) {
    case SYS_read: return is_written(file) ? UNSUPPORTED : gainsay_read_from(reading, (char *)a[1], a[2]);
    case SYS_writev: return write_file(file, (void *)a[1], (int)a[2]);
    case SYS_fstat: return gainsay_describe(is_written(file) ? file->position : reading.size, (void *)a[1]);
    case SYS_lseek:
        if (!is_written(file)) return gainsay_seek_in(reading, a[1], a[2]);
        return a[1] == 0 && a[2] == SEEK_END ? (long)file->position : UNSUPPORTED;
    case SYS_close: file->record = NULL; return 0;
    default: return UNSUPPORTED;
    }
}

static void write_to_folder(const struct record *record) {
    char name[LONGEST_NAME] = {0};
    for (size_t at = 0; record->bytes[at] && at < sizeof name - 1; at++) {
        if (record->bytes[at] == '/') kernel(SYS_mkdirat, FOLDER_FD, name, 0777);
        name[at] = record->bytes[at];
    }
    int flags = O_WRONLY | O_CREAT | (record->kind == REPLACES ? O_TRUNC : O_APPEND);
    long file = name[0] ? kernel(SYS_openat, FOLDER_FD, record->bytes, flags, 0666) : kernel(SYS_dup, STDERR_COPY);
    if (file == -EISDIR) return;
    if (kernel(SYS_write, file, contents(record), record->size) != (long)record->size) quit(1);
    kernel(SYS_close, file);
}

static void open_for_real(const struct open_file *file, int descriptor) {
    long opened = kernel(SYS_openat, FOLDER_FD, file->record->bytes, file->flags & ~O_TRUNC, 0666);
    if (opened != descriptor) {
        kernel(SYS_dup3, opened, descriptor, file->flags & O_CLOEXEC);
        kernel(SYS_close, opened);
    }
    kernel(SYS_lseek, descriptor, file->position, SEEK_SET);
}

void gainsay_move_files_to_folder(void) {
    for EACH_GIVEN(it) write_to_folder(it);
    for EACH_LOGGED(it) write_to_folder(it);
    for (int index = 0; index < MOST_OPEN; index++) {
        if (files[index].record) open_for_real(&files[index], FIRST_FILE + index);
    }
    if (first_logged) gainsay_channel->log_end = (const char *)first_logged - (char *)gainsay_channel;
}
