/* What the parts of the rewinder share. It needs x86-64 and a static link with glibc. */
#pragma once
#include "channel.h"

#include <stddef.h>
#include <sys/stat.h>

enum { PAGE = 4096, MOST_MAPPINGS = 64 };

struct span {
    uintptr_t start, size;
};

/* Lives outside the program's memory, so that restoring leaves it alone. */
struct rewinder {
    bool is_active; /* false once the program has done what cannot be undone */
    bool must_retire;
    uint64_t input_position;
    uintptr_t first_break, programs_break, real_break;
    struct stat stream_status[3];
    int mapping_count;
    struct span mappings[MOST_MAPPINGS];
    struct snapshot *snapshot;
    char *stack_top; /* of the runtime's own stack */
};

/* NULL unless this process rewinds. */
extern struct rewinder *gainsay_rewinder;

/* rewind.c */
__attribute__((noreturn)) void gainsay_end_execution(enum ending ending, int code);
void *gainsay_reserve(size_t size);

/* system_calls.c */
#define UNSUPPORTED (-4096L)
/* Gives what the kernel would, or UNSUPPORTED without having done anything. */
long gainsay_emulate(long number, const long arguments[6]);
/* Undoes all that the execution's system calls did. */
void gainsay_undo_system_calls(void);

/* snapshot.c */
struct snapshot *gainsay_survey_memory(void);
bool gainsay_take_snapshot(struct snapshot *);
/* Fails when a new process would be cheaper. */
bool gainsay_restore(struct snapshot *, long page_faults, uintptr_t heap_end);

/* switch.c */
extern const char gainsay_gate_start[], gainsay_gate_end[];
void gainsay_return_from_signal(void);
/* Calls the function on another stack. Returns when that does, and again at each gainsay_resume. */
void gainsay_park(void (*function)(void), void *stack_top);
__attribute__((noreturn)) void gainsay_resume(void);
long gainsay_call_on(long a, long b, long c, long d, long (*function)(long, long, long, long),
                     void *stack_top);
