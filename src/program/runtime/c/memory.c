/* Answers the program's calls for memory in a way that can be undone.
 *
 * Page faults are slow, so the heap's growth and the first large blocks keep their pages from one
 * execution to the next. They are closed while a fresh process would not have them, and are zeroed
 * as they are opened. */
#include "rewind.h"

/* Kept pages pile up, and zeroing them comes to cost more than faulting in the few that are used. */
enum { OPENINGS_BETWEEN_SWEEPS = 1024 };

/* The linker defines this if the program calls sync_with_stdio, whose buffers make the heap grow in
 * every execution. Opening and closing that much would cost more than a small case does. */
extern const char gainsay_unsyncs_streams[] __attribute__((weak));
enum { GROWTH_FOR_STREAMS = 41 * PAGE };

static bool is_kept(uintptr_t start, uintptr_t size) {
    return gainsay_rewinder->keeps_blocks && start >= BLOCKS_START && size <= KEPT_SIZE &&
           start - BLOCKS_START <= KEPT_SIZE - size;
}

static bool open_pages(uintptr_t start, uintptr_t end) {
    if (start == end) return true;
    gainsay_rewinder->openings++;
    return kernel(SYS_mprotect, start, end - start, BLOCK_ACCESS) == 0 && gainsay_zero(start, end);
}

static long close_pages(uintptr_t start, uintptr_t end) {
    return start == end ? 0 : kernel(SYS_mprotect, start, end - start, PROT_NONE);
}

static long reserve_kept(int flags) {
    return kernel(SYS_mmap, BLOCKS_START, KEPT_SIZE, PROT_NONE, BLOCK_FLAGS | flags, -1, 0);
}

uintptr_t gainsay_widen_heap(void) {
    uintptr_t first_break = kernel(SYS_brk, 0);
    if (gainsay_unsyncs_streams) kernel(SYS_brk, first_break + GROWTH_FOR_STREAMS);
    return first_break;
}

void gainsay_prepare_memory(uintptr_t first_break) {
    struct rewinder *rewinder = gainsay_rewinder;
    rewinder->first_break = rewinder->programs_break = first_break;
    rewinder->least_break = rewinder->real_break = kernel(SYS_brk, 0);
    rewinder->keeps_blocks = reserve_kept(0) == BLOCKS_START;
}

static uintptr_t larger(uintptr_t a, uintptr_t b) { return a > b ? a : b; }

/* Where the accessible pages end, when the program's break is here. */
static uintptr_t open_end(uintptr_t address) { return page_up(larger(address, gainsay_rewinder->least_break)); }

static void drop_spare_heap(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    rewinder->real_break = kernel(SYS_brk, larger(rewinder->programs_break, rewinder->least_break));
}

static long set_break(uintptr_t wanted) {
    struct rewinder *rewinder = gainsay_rewinder;
    uintptr_t old_end = open_end(rewinder->programs_break), end = open_end(wanted);
    uintptr_t kept_end = page_up(rewinder->real_break);
    if (wanted > rewinder->real_break) rewinder->real_break = kernel(SYS_brk, wanted);
    if (wanted > rewinder->real_break) return rewinder->programs_break;
    if (end < old_end) {
        close_pages(end, old_end);
    } else if (!open_pages(old_end, end < kept_end ? end : kept_end)) {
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

static bool overlaps_a_mapping(uintptr_t start, uintptr_t size) {
    for (int index = 0; index < gainsay_rewinder->mapping_count; index++) {
        const struct span *other = &gainsay_rewinder->mappings[index];
        if (start < other->start + other->size && other->start < start + size) return true;
    }
    return false;
}

long gainsay_add_mapping(const long a[6]) {
    struct rewinder *rewinder = gainsay_rewinder;
    if (a[3] & (MAP_FIXED | MAP_GROWSDOWN)) return UNSUPPORTED;
    if (rewinder->mapping_count == MOST_MAPPINGS) return UNSUPPORTED;
    long start = a[0];
    bool is_block = (int)a[2] == BLOCK_ACCESS && (int)a[3] == BLOCK_FLAGS && a[1] > 0;
    if (!is_block || !is_kept(start, a[1]) || overlaps_a_mapping(start, a[1])) {
        start = pass_on(SYS_mmap, a);
    } else if (!open_pages(start, page_up(start + a[1]))) {
        return UNSUPPORTED;
    }
    if (start >= 0) rewinder->mappings[rewinder->mapping_count++] = (struct span){start, a[1]};
    return start;
}

static long unmap(const struct span *mapping) {
    uintptr_t start = mapping->start, size = mapping->size;
    return is_kept(start, size) ? close_pages(start, page_up(start + size)) : kernel(SYS_munmap, start, size);
}

/* Unmaps what is kept and not in use, so that the kernel sees what it would in a fresh process. */
static void stop_keeping_blocks(void) {
    if (!gainsay_rewinder->keeps_blocks) return;
    gainsay_rewinder->keeps_blocks = false;
    for (uintptr_t start = BLOCKS_START, last = BLOCKS_START + KEPT_SIZE; start < last;) {
        struct span next = {last, 0};
        for (int index = 0; index < gainsay_rewinder->mapping_count; index++) {
            const struct span *mapping = &gainsay_rewinder->mappings[index];
            if (mapping->start >= start && mapping->start < next.start) next = *mapping;
        }
        kernel(SYS_munmap, start, next.start - start);
        start = page_up(next.start + next.size);
    }
}

long gainsay_change_mapping(long number, const long a[6]) {
    struct rewinder *rewinder = gainsay_rewinder;
    if (number == SYS_mremap && a[3] & ~MREMAP_MAYMOVE & 0xffffffff) return UNSUPPORTED;
    for (int index = 0; index < rewinder->mapping_count; index++) {
        struct span *mapping = &rewinder->mappings[index];
        if (mapping->start != (uintptr_t)a[0] || mapping->size != (uintptr_t)a[1]) continue;
        if (number == SYS_mremap) stop_keeping_blocks();
        long result = number == SYS_mremap ? pass_on(number, a) : unmap(mapping);
        if (result < 0) return result;
        *mapping = number == SYS_mremap ? (struct span){result, a[2]}
                                        : rewinder->mappings[--rewinder->mapping_count];
        return result;
    }
    return UNSUPPORTED;
}

void gainsay_give_memory_back(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    while (rewinder->mapping_count > 0) unmap(&rewinder->mappings[--rewinder->mapping_count]);
    set_break(rewinder->first_break);
    if (rewinder->openings < OPENINGS_BETWEEN_SWEEPS) return;
    rewinder->openings = 0;
    drop_spare_heap();
    if (rewinder->keeps_blocks) reserve_kept(MAP_FIXED);
}

void gainsay_leave_memory_to_kernel(void) {
    kernel(SYS_brk, gainsay_rewinder->programs_break);
    stop_keeping_blocks();
}
