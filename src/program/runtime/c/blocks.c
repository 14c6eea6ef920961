/* Gives each of malloc's large blocks an address of its own, between unmapped pages.
 *
 * In an ordinary build, it is chance whether an access just outside such a block is a crash. Here
 * it always is, in every mode. The linker sends the C library's mappings here (--wrap). */
#include "rewind.h"

/* The first few are spaced widely, so that their addresses hardly depend on their sizes. */
enum { WIDE_STEP = 1 << 20, NARROW_GAP = 17 * PAGE };

void *__real___mmap(void *, size_t, int, int, int, long);

void *__wrap___mmap(void *wanted, size_t size, int access, int flags, int file, long offset) {
    static uintptr_t used;
    if (!wanted && access == BLOCK_ACCESS && flags == BLOCK_FLAGS) {
        bool is_early = __atomic_load_n(&used, __ATOMIC_RELAXED) < KEPT_SIZE;
        uintptr_t step = is_early ? (size / WIDE_STEP + 2) * WIDE_STEP + PAGE : page_up(size) + NARROW_GAP;
        /* Only a hint: where something is in the way, the kernel picks another place. */
        wanted = (void *)(BLOCKS_START + __atomic_fetch_add(&used, step, __ATOMIC_RELAXED) % BLOCKS_START);
        long start = gainsay_map_block(wanted, size);
        if (start != UNSUPPORTED) return (void *)start;
    }
    return __real___mmap(wanted, size, access, flags, file, offset);
}
