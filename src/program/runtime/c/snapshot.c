/* Saves the program's writable memory, and puts back the pages that it has written to.
 *
 * This process was just forked, so its first write to any page is a page fault, after which the
 * page is its alone. So the dirty pages can change only when the count of faults does, and
 * /proc/self/pagemap then lists them. The program runs at full speed, with nothing protected.
 *
 * What a set-up has built may be too large to copy. Its holder has the same pages, so each is read
 * from there once it is found dirty. */
#include "rewind.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SURVEYED = 16, MOST_REGIONS = MOST_SURVEYED + 2 + MOST_MAPPINGS, ENTRIES_AT_ONCE = 4096 };
/* Each worker keeps this much resident, at most. */
enum { MOST_DIRTY_PAGES = (96 << 20) / PAGE };
/* A page stays dirty even if only one large case needed it. So retire once restoring has cost far
 * more than a new process and its page faults would. These are in pages restored. */
enum { USUAL_PAGES = 48, COST_OF_A_PROCESS = 200000, COST_OF_A_FAULT = 400 };

#define PRESENT (1ULL << 63)
#define SWAPPED (1ULL << 62)
#define FROM_FILE (1ULL << 61)
#define EXCLUSIVE (1ULL << 56)

enum contents { UNSEEN, ZEROS, SAVED };

struct region {
    uintptr_t start, end;
    bool is_from_file;
    /* For each page from `first` on. Only the stack grows, and its start may then lie below that. */
    uintptr_t first;
    char *copies, *contents;
};

/* Pages to fill from `copy`, or with zeros if that is NULL. */
struct run {
    uintptr_t start, size;
    const char *copy;
};

struct snapshot {
    int region_count;
    struct region *stack;
    bool is_borrowed;
    long page_faults;
    size_t dirty_pages, surplus, run_count;
    struct region regions[MOST_REGIONS];
    struct run runs[MOST_DIRTY_PAGES];
};

static bool read_maps(char *text, size_t room) {
    long maps = kernel(SYS_open, "/proc/self/maps", O_RDONLY), count;
    size_t size = 0;
    while ((count = kernel(SYS_read, maps, text + size, room - 1 - size)) > 0) size += count;
    kernel(SYS_close, maps);
    text[size] = 0;
    return count == 0 && size < room - 1;
}

void gainsay_add_region(struct snapshot *snapshot, uintptr_t start, uintptr_t end) {
    if (start < end) snapshot->regions[snapshot->region_count++] = (struct region){.start = start, .end = end};
}

/* Lists the private, writable mappings, less the stack that we are on. */
struct snapshot *gainsay_survey_memory(void) {
    char text[32 << 10];
    if (!read_maps(text, sizeof text)) return NULL;
    struct snapshot *snapshot = gainsay_reserve(sizeof *snapshot);
    for (char *line = text, *line_end; (line_end = strchr(line, '\n')); line = line_end + 1) {
        *line_end = 0;
        uintptr_t start = strtoul(line, &line, 16), end = strtoul(line + 1, &line, 16);
        bool is_ours = start <= (uintptr_t)text && (uintptr_t)text < end;
        if (line[2] != 'w' || line[4] != 'p' || is_ours) continue;
        if (snapshot->region_count == MOST_SURVEYED) return NULL;
        struct region *region = &snapshot->regions[snapshot->region_count];
        gainsay_add_region(snapshot, start, end);
        region->is_from_file = strchr(line, '/') != NULL;
        if (strstr(line, " [stack]")) snapshot->stack = region;
    }
    return snapshot->stack ? snapshot : NULL;
}

typedef bool visitor(struct snapshot *, const struct region *, uintptr_t page, uint64_t entry);

/* Visits the pages that are in use, in order of address. */
static inline bool visit_region(struct snapshot *snapshot, const struct region *region, visitor *visit,
                                bool wants_all) {
    uint64_t entries[ENTRIES_AT_ONCE];
    for (uintptr_t page = region->start; page < region->end;) {
        size_t count = (region->end - page) / PAGE;
        if (count > ENTRIES_AT_ONCE) count = ENTRIES_AT_ONCE;
        long size = count * sizeof *entries, offset = page / PAGE * sizeof *entries;
        if (kernel(SYS_pread64, PAGEMAP_FD, entries, size, offset) != size) return false;
        for (size_t at = 0; at < count; at++, page += PAGE) {
            bool is_wanted = wants_all || entries[at] & (PRESENT | SWAPPED);
            if (is_wanted && !visit(snapshot, region, page, entries[at])) return false;
        }
    }
    return true;
}

static inline bool visit_pages(struct snapshot *snapshot, visitor *visit, bool all_of_files) {
    for (int index = 0; index < snapshot->region_count; index++) {
        const struct region *region = &snapshot->regions[index];
        if (!visit_region(snapshot, region, visit, all_of_files && region->is_from_file)) return false;
    }
    return true;
}

static bool is_dirty(uint64_t entry) {
    return entry & SWAPPED || (entry & (EXCLUSIVE | FROM_FILE)) == EXCLUSIVE;
}

static bool is_zeros(const char *page) { return page[0] == 0 && memcmp(page, page + 1, PAGE - 1) == 0; }

static bool zero_page(struct snapshot *unused, const struct region *also_unused, uintptr_t page, uint64_t entry) {
    (void)unused, (void)also_unused;
    /* A clean page may be one that a set-up wrote to. */
    if (is_dirty(entry) || !is_zeros((char *)page)) memset((void *)page, 0, PAGE);
    return true;
}

bool gainsay_zero(uintptr_t start, uintptr_t end) {
    return visit_region(NULL, &(struct region){.start = start, .end = end}, zero_page, false);
}

static void save(const struct region *region, uintptr_t page, const char *bytes) {
    size_t index = (page - region->first) / PAGE;
    region->contents[index] = is_zeros(bytes) ? ZEROS : SAVED;
    if (region->contents[index] == SAVED) memcpy(region->copies + index * PAGE, bytes, PAGE);
}

static bool save_page(struct snapshot *unused, const struct region *region, uintptr_t page, uint64_t entry) {
    (void)unused, (void)entry;
    save(region, page, (const char *)page);
    return true;
}

static bool save_from_holder(const struct region *region, uintptr_t page) {
    char bytes[PAGE];
    if (kernel(SYS_pread64, HOLDER_FD, bytes, PAGE, page) != PAGE) return false;
    save(region, page, bytes);
    return true;
}

static void add_to_runs(struct snapshot *snapshot, uintptr_t page, const char *copy) {
    struct run *last = snapshot->run_count ? &snapshot->runs[snapshot->run_count - 1] : NULL;
    if (last && last->start + last->size == page && copy == (last->copy ? last->copy + last->size : NULL)) {
        last->size += PAGE;
    } else {
        snapshot->runs[snapshot->run_count++] = (struct run){page, PAGE, copy};
    }
}

static bool note_if_dirty(struct snapshot *snapshot, const struct region *region, uintptr_t page, uint64_t entry) {
    if (!is_dirty(entry)) return true;
    if (++snapshot->dirty_pages > MOST_DIRTY_PAGES) return false;
    const char *copy = NULL;
    if (page >= region->first) {
        size_t index = (page - region->first) / PAGE;
        if (snapshot->is_borrowed && region->contents[index] == UNSEEN && !save_from_holder(region, page)) return false;
        if (region->contents[index] == SAVED) copy = region->copies + index * PAGE;
    }
    add_to_runs(snapshot, page, copy);
    return true;
}

static void follow_stack_down(struct region *stack) {
    for (uintptr_t step = PAGE; step >= PAGE;) {
        bool is_mapped = kernel(SYS_msync, stack->start - step, step, MS_ASYNC) == 0;
        if (is_mapped) stack->start -= step;
        step = is_mapped ? step * 2 : step / 2;
    }
}

static bool list_dirty_pages(struct snapshot *snapshot) {
    snapshot->dirty_pages = snapshot->run_count = 0;
    return visit_pages(snapshot, note_if_dirty, false);
}

static bool start_snapshot(struct snapshot *snapshot) {
    size_t pages = 0;
    for (int index = 0; index < snapshot->region_count; index++) {
        pages += (snapshot->regions[index].end - snapshot->regions[index].start) / PAGE;
    }
    char *copies = gainsay_reserve(pages * PAGE + page_up(pages)), *contents = copies + pages * PAGE;
    for (struct region *region = snapshot->regions; region < snapshot->regions + snapshot->region_count; region++) {
        region->first = region->start;
        region->copies = copies;
        region->contents = contents;
        copies += region->end - region->start;
        contents += (region->end - region->start) / PAGE;
    }
    snapshot->page_faults = -1;
    snapshot->surplus = 0;
    return gainsay_open_as("/proc/self/pagemap", PAGEMAP_FD);
}

bool gainsay_take_snapshot(struct snapshot *snapshot) {
    /* We have written to a global since the fork, so a system that shows none cannot tell. */
    return start_snapshot(snapshot) && visit_pages(snapshot, save_page, true) && list_dirty_pages(snapshot) &&
           snapshot->dirty_pages > 0;
}

bool gainsay_borrow_snapshot(struct snapshot *snapshot) {
    snapshot->is_borrowed = true;
    follow_stack_down(snapshot->stack);
    return start_snapshot(snapshot);
}

bool gainsay_restore(struct snapshot *snapshot, long page_faults, struct span unused) {
    if (snapshot->surplus > COST_OF_A_PROCESS + COST_OF_A_FAULT * snapshot->dirty_pages) return false;
    if (page_faults != snapshot->page_faults) {
        snapshot->page_faults = page_faults;
        follow_stack_down(snapshot->stack);
        if (!list_dirty_pages(snapshot)) return false;
    }
    size_t restored = 0;
    for (const struct run *run = snapshot->runs; run < snapshot->runs + snapshot->run_count; run++) {
        size_t size = run->size;
        if (run->start + size - 1 - unused.start < unused.size) {
            if (run->start >= unused.start) continue;
            size = unused.start - run->start;
        }
        if (run->copy) {
            memcpy((void *)run->start, run->copy, size);
        } else {
            memset((void *)run->start, 0, size);
        }
        restored += size / PAGE;
    }
    if (restored > USUAL_PAGES) snapshot->surplus += restored - USUAL_PAGES;
    return true;
}
