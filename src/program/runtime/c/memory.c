/* Answers the program's calls for memory in a way that can be undone.
 *
 * Page faults are slow, so the heap's growth and the first large blocks keep their pages from one
 * execution to the next. They are closed while a fresh process would not have them, and are zeroed
 * as they are opened. A build without junk need not be that harsh: its kept blocks are always open,
 * and the snapshot covers them. */
#include "rewind.h"

#include <string.h>

/* Kept pages pile up, and zeroing them comes to cost more than faulting in the few that are used. */
enum { OPENINGS_BETWEEN_SWEEPS = 1024 };
/* Closing a page and opening it again takes long, so a table that a set-up built and the program
 * frees at its end is closed only this far. */
enum { MOST_CLOSED_OF_SET_UP = 16 * PAGE };

/* The linker defines this if the program calls sync_with_stdio, whose buffers make the heap grow in
 * every execution. Opening and closing that much would cost more than a small case does. */
extern const char gainsay_unsyncs_streams[] __attribute__((weak));
enum { GROWTH_FOR_STREAMS = 41 * PAGE };

static uintptr_t larger(uintptr_t a, uintptr_t b) { return a > b ? a : b; }

static uintptr_t smaller(uintptr_t a, uintptr_t b) { return a < b ? a : b; }

static bool closes_blocks(void) { return gainsay_leave_first_junk; }

static bool is_kept(uintptr_t start, uintptr_t size) {
    return gainsay_rewinder->keeps_blocks && start >= BLOCKS_START && size <= KEPT_SIZE &&
           start - BLOCKS_START <= KEPT_SIZE - size;
}

static bool open_pages(uintptr_t start, uintptr_t end) {
    if (start == end) return true;
    gainsay_rewinder->openings++;
    return kernel(SYS_mprotect, start, end - start, BLOCK_ACCESS) == 0 && gainsay_zero(start, end);
}

static void close_pages(uintptr_t start, uintptr_t end) {
    if (start < end) kernel(SYS_mprotect, start, end - start, PROT_NONE);
}

/* Those below `set_up_end` are the set-up's. */
static void close_freed_pages(uintptr_t start, uintptr_t end, uintptr_t set_up_end) {
    close_pages(start, smaller(smaller(end, set_up_end), start + MOST_CLOSED_OF_SET_UP));
    close_pages(larger(start, set_up_end), end);
}

static long reserve(uintptr_t start, uintptr_t size, int flags) {
    int access = closes_blocks() ? PROT_NONE : BLOCK_ACCESS;
    return kernel(SYS_mmap, start, size, access, BLOCK_FLAGS | flags, -1, 0);
}

uintptr_t gainsay_widen_heap(void) {
    uintptr_t first_break = kernel(SYS_brk, 0);
    if (gainsay_unsyncs_streams) kernel(SYS_brk, first_break + GROWTH_FOR_STREAMS);
    return first_break;
}

void gainsay_prepare_memory(uintptr_t first_break) {
    struct rewinder *rewinder = gainsay_rewinder;
    rewinder->first_break = rewinder->programs_break = rewinder->at_snapshot.programs_break = first_break;
    rewinder->least_break = rewinder->real_break = kernel(SYS_brk, 0);
    rewinder->blocks_end = rewinder->at_snapshot.blocks_end = BLOCKS_START;
    rewinder->keeps_blocks = reserve(BLOCKS_START, KEPT_SIZE, 0) == BLOCKS_START;
    if (rewinder->keeps_blocks && !closes_blocks()) {
        gainsay_add_region(rewinder->snapshot, BLOCKS_START, BLOCKS_START + KEPT_SIZE);
    }
}

/* Where the accessible pages end, when the program's break is here. */
static uintptr_t open_end(uintptr_t address) { return page_up(larger(address, gainsay_rewinder->least_break)); }

void gainsay_hold_memory(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    rewinder->at_snapshot.programs_break = rewinder->programs_break;
    rewinder->at_snapshot.blocks_end = rewinder->blocks_end;
    rewinder->at_snapshot.mapping_count = rewinder->mapping_count;
    gainsay_add_region(rewinder->snapshot, page_up(rewinder->least_break), page_up(rewinder->programs_break));
    for (int index = 0; index < rewinder->mapping_count; index++) {
        uintptr_t start = rewinder->mappings[index].start, size = rewinder->mappings[index].size;
        bool is_covered = is_kept(start, size) && !closes_blocks();
        if (!is_covered) gainsay_add_region(rewinder->snapshot, start, page_up(start + size));
    }
}

static void drop_spare_heap(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    uintptr_t needed = larger(rewinder->programs_break, rewinder->at_snapshot.programs_break);
    rewinder->real_break = kernel(SYS_brk, larger(needed, rewinder->least_break));
}

static long set_break(uintptr_t wanted) {
    struct rewinder *rewinder = gainsay_rewinder;
    uintptr_t old_end = open_end(rewinder->programs_break), end = open_end(wanted);
    uintptr_t kept_end = page_up(rewinder->real_break);
    if (wanted > rewinder->real_break) rewinder->real_break = kernel(SYS_brk, wanted);
    if (wanted > rewinder->real_break) return rewinder->programs_break;
    if (end < old_end) {
        close_freed_pages(end, old_end, open_end(rewinder->at_snapshot.programs_break));
    } else if (!open_pages(old_end, smaller(end, kept_end))) {
        return UNSUPPORTED;
    }
    rewinder->programs_break = wanted;
    if (rewinder->real_break - wanted > KEPT_SIZE) drop_spare_heap();
    return wanted;
}

long gainsay_move_break(uintptr_t wanted) {
    struct rewinder *rewinder = gainsay_rewinder;
    if (wanted == 0) return rewinder->programs_break;
    if (wanted < rewinder->first_break) return UNSUPPORTED;
    /* What stays open must be zeros when it is asked for again: calloc counts on that. */
    bool shrinks = wanted < rewinder->programs_break;
    if (shrinks && !gainsay_zero(page_up(wanted), open_end(wanted))) return UNSUPPORTED;
    return set_break(wanted);
}

long gainsay_add_mapping(const long a[6]) {
    struct rewinder *rewinder = gainsay_rewinder;
    if (a[3] & (MAP_FIXED | MAP_GROWSDOWN)) return UNSUPPORTED;
    if (rewinder->mapping_count == MOST_MAPPINGS) return UNSUPPORTED;
    long start = a[0];
    bool is_block = (int)a[2] == BLOCK_ACCESS && (int)a[3] == BLOCK_FLAGS && a[1] > 0;
    /* blocks.c asks for ever higher addresses. */
    if (is_block && is_kept(start, a[1]) && (uintptr_t)start >= rewinder->blocks_end) {
        rewinder->blocks_end = page_up(start + a[1]);
        if (closes_blocks() && !open_pages(start, rewinder->blocks_end)) return UNSUPPORTED;
    } else {
        start = pass_on(SYS_mmap, a);
    }
    if (start >= 0) rewinder->mappings[rewinder->mapping_count++] = (struct mapping){start, a[1], false};
    return start;
}

static bool is_of_set_up(const struct mapping *mapping) {
    return mapping - gainsay_rewinder->mappings < gainsay_rewinder->at_snapshot.mapping_count;
}

/* Whether its pages must stay where they are, for later executions. */
static bool must_stay(const struct mapping *mapping) {
    return is_of_set_up(mapping) || is_kept(mapping->start, mapping->size);
}

static long unmap(struct mapping *mapping) {
    uintptr_t start = mapping->start, end = page_up(start + mapping->size);
    if (!must_stay(mapping)) {
        kernel(SYS_munmap, start, end - start);
    } else if (closes_blocks()) {
        close_freed_pages(start, end, is_of_set_up(mapping) ? end : start);
    }
    mapping->is_closed = true;
    if (!is_of_set_up(mapping)) *mapping = gainsay_rewinder->mappings[--gainsay_rewinder->mapping_count];
    return 0;
}

static long remap(struct mapping *mapping, const long a[6]) {
    if ((int)a[3] != MREMAP_MAYMOVE) return UNSUPPORTED;
    if (!must_stay(mapping)) {
        long start = pass_on(SYS_mremap, a);
        if (start >= 0) *mapping = (struct mapping){start, a[2], false};
        return start;
    }
    long start = gainsay_add_mapping((long[6]){0, a[2], BLOCK_ACCESS, BLOCK_FLAGS, -1});
    if (start < 0) return start;
    memcpy((void *)start, (void *)mapping->start, smaller(a[1], a[2]));
    unmap(mapping);
    return start;
}

long gainsay_change_mapping(long number, const long a[6]) {
    struct rewinder *rewinder = gainsay_rewinder;
    for (int index = 0; index < rewinder->mapping_count; index++) {
        struct mapping *mapping = &rewinder->mappings[index];
        if (mapping->start != (uintptr_t)a[0] || mapping->size != (uintptr_t)a[1] || mapping->is_closed) continue;
        return number == SYS_mremap ? remap(mapping, a) : unmap(mapping);
    }
    return UNSUPPORTED;
}

/* Without zeroing, as the snapshot covers these pages. */
static void reopen_pages(uintptr_t start, uintptr_t end) {
    if (start < end && kernel(SYS_mprotect, start, end - start, BLOCK_ACCESS) < 0) quit(0);
}

static void give_heap_back(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    uintptr_t wanted = rewinder->at_snapshot.programs_break;
    if (wanted > rewinder->programs_break) {
        reopen_pages(open_end(rewinder->programs_break), open_end(wanted));
        rewinder->programs_break = wanted;
    }
    set_break(wanted);
}

static void give_mappings_back(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    while (rewinder->mapping_count > rewinder->at_snapshot.mapping_count) {
        unmap(&rewinder->mappings[rewinder->mapping_count - 1]);
    }
    for (int index = 0; index < rewinder->mapping_count; index++) {
        struct mapping *mapping = &rewinder->mappings[index];
        uintptr_t end = page_up(mapping->start + mapping->size);
        if (mapping->is_closed && closes_blocks()) reopen_pages(mapping->start, end);
        mapping->is_closed = false;
    }
    rewinder->blocks_end = rewinder->at_snapshot.blocks_end;
}

void gainsay_give_memory_back(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    give_mappings_back();
    give_heap_back();
    if (rewinder->openings < OPENINGS_BETWEEN_SWEEPS) return;
    rewinder->openings = 0;
    drop_spare_heap();
    if (rewinder->keeps_blocks && closes_blocks()) {
        reserve(rewinder->blocks_end, BLOCKS_START + KEPT_SIZE - rewinder->blocks_end, MAP_FIXED);
    }
}

/* Unmaps what is kept and not in use, so that the kernel sees what it would in a fresh process. */
static void stop_keeping_blocks(void) {
    for (uintptr_t start = BLOCKS_START, last = BLOCKS_START + KEPT_SIZE; start < last;) {
        struct mapping next = {last, 0, false};
        for (int index = 0; index < gainsay_rewinder->mapping_count; index++) {
            const struct mapping *mapping = &gainsay_rewinder->mappings[index];
            if (!mapping->is_closed && mapping->start >= start && mapping->start < next.start) next = *mapping;
        }
        kernel(SYS_munmap, start, next.start - start);
        start = page_up(next.start + next.size);
    }
}

void gainsay_leave_memory_to_kernel(void) {
    kernel(SYS_brk, gainsay_rewinder->programs_break);
    if (gainsay_rewinder->keeps_blocks) stop_keeping_blocks();
}
