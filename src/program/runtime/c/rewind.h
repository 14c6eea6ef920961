/* What the parts of the rewinder share. It needs x86-64 and a static link with glibc. */
#pragma once
#include "channel.h"

#include <stddef.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { PAGE = 4096, MOST_MAPPINGS = 1024 };
enum { PAGEMAP_FD = STDERR_COPY + 1, HOLDER_FD };
/* How malloc maps a large block, and where blocks.c puts those. */
enum { BLOCK_ACCESS = PROT_READ | PROT_WRITE, BLOCK_FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };
#define BLOCKS_START (1L << 44)
/* So much of the blocks, and of the heap, stays resident between executions. */
enum { KEPT_SIZE = 48 << 20 };

static inline uintptr_t page_up(uintptr_t address) { return (address + PAGE - 1) & -(uintptr_t)PAGE; }

static inline long pass_on(long number, const long a[6]) {
    return gainsay_gate(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

struct span {
    uintptr_t start, size;
};

struct mapping {
    uintptr_t start, size;
    bool is_closed; /* one of the set-up's, which the program has unmapped */
};

/* Lives outside the program's memory, so that restoring leaves it alone. */
struct rewinder {
    bool is_active; /* false once the program has done what cannot be undone */
    bool must_retire;
    uint64_t input_position;
    struct stat stream_status[3];
    struct snapshot *snapshot;
    /* Of the runtime's own stack: where it answers calls, and where it works between executions. */
    char *stack_top, *lower_stack_top;

    struct set_up *set_up; /* NULL where executions start from the program's start */
    int set_ups_timed;
    bool is_timing_set_up, has_read_entropy, has_read_clock;
    uint64_t set_up_began;

    uintptr_t first_break, programs_break, real_break;
    uintptr_t least_break; /* The heap is always open this far, and the snapshot covers it. */
    uintptr_t blocks_end;  /* of the kept blocks that this execution has had */
    bool keeps_blocks;
    int openings, mapping_count;
    struct {
        uintptr_t programs_break, blocks_end;
        int mapping_count;
    } at_snapshot;
    struct mapping mappings[MOST_MAPPINGS];
};

/* NULL unless this process rewinds. */
extern struct rewinder *gainsay_rewinder;

static inline bool is_rewinding(void) { return gainsay_rewinder && gainsay_rewinder->is_active; }

static inline bool is_over_memory_limit(const struct rusage *usage) {
    return (uint64_t)usage->ru_maxrss * 1024 > gainsay_channel->memory_limit;
}

/* rewind.c */
__attribute__((noreturn)) void gainsay_end_execution(enum ending ending, int code);
/* For a child that was forked where this set-up ended. */
__attribute__((noreturn)) void gainsay_rewind_to(struct set_up *);
void *gainsay_reserve(size_t size);
bool gainsay_open_as(const char *path, int descriptor);

/* set_up.c */
/* An execution starts with one of these two. The second begins the call too. */
void gainsay_time_set_up(void);
void gainsay_skip_set_up(struct set_up *);
/* Comes before each system call while a set-up is timed. It may return again in each later execution. */
void gainsay_follow_set_up(long number, const long arguments[6]);

/* clocks.c */
void gainsay_hold_clocks_back(uint64_t nanoseconds);

/* frees.c */
extern unsigned gainsay_frees_in_a_row;

/* shortcuts.c */
/* Gives what mmap would, or UNSUPPORTED. */
long gainsay_map_block(void *wanted, size_t size);

/* system_calls.c */
#define UNSUPPORTED (-4096L)
/* Gives what the kernel would, or UNSUPPORTED without having done anything. */
long gainsay_emulate(long number, const long arguments[6]);
/* Undoes all that the execution's system calls did. */
void gainsay_undo_system_calls(void);

/* descriptors.c */
enum { FIRST_OF_OURS = WAKE_FD };
/* A call whose first argument is a descriptor, and one whose first is a path. */
long gainsay_use_descriptor(long number, const long arguments[6]);
long gainsay_use_files(long number, const long arguments[6]);
/* From here on, the kernel serves this execution's streams and files. */
void gainsay_make_files_real(void);
/* Whether the execution has state in its descriptors, beyond what it has read and printed. */
bool gainsay_has_used_files(void);
void gainsay_close_files(void);

/* dialogue.c */
long gainsay_ignore_broken_pipes(const long arguments[6]);

/* memory.c */
/* To be called before the survey. Gives the break as the program knows it. */
uintptr_t gainsay_widen_heap(void);
void gainsay_prepare_memory(uintptr_t first_break);
/* Makes what the program has now part of the snapshot. */
void gainsay_hold_memory(void);
long gainsay_move_break(uintptr_t wanted);
long gainsay_add_mapping(const long arguments[6]);
/* munmap or mremap, of the whole of one of the program's own mappings. */
long gainsay_change_mapping(long number, const long arguments[6]);
void gainsay_give_memory_back(void);
/* For a process that stops rewinding. */
void gainsay_leave_memory_to_kernel(void);

/* junk.c, where that is linked */
__attribute__((weak)) void gainsay_leave_first_junk(char *stack_pointer);

/* rust.c, where that is linked */
__attribute__((weak)) void gainsay_start_rust(void);

/* snapshot.c */
struct snapshot *gainsay_survey_memory(void);
void gainsay_add_region(struct snapshot *, uintptr_t start, uintptr_t end);
bool gainsay_take_snapshot(struct snapshot *);
/* Takes as the snapshot the memory of our parent, which must stay as it was at the fork. */
bool gainsay_borrow_snapshot(struct snapshot *);
/* Fails when a new process would be cheaper. `unused` has not been written to since the last time. */
bool gainsay_restore(struct snapshot *, long page_faults, struct span unused);
bool gainsay_zero(uintptr_t start, uintptr_t end);

/* switch.c */
extern const char gainsay_gate_start[], gainsay_gate_end[];
void gainsay_return_from_signal(void);
char *gainsay_parked_stack(void);
/* Calls the function on another stack. Returns when that does, and again at each gainsay_resume. */
void gainsay_park(void (*function)(void), void *stack_top);
__attribute__((noreturn)) void gainsay_resume(void);
long gainsay_call_on(long a, long b, long c, long d, long (*function)(long, long, long, long),
                     void *stack_top);
