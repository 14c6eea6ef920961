/* Spares a held set-up's table its destruction. The linker sends calls of free here (--wrap).
 *
 * A vector for each number, or a large map, can take as long to free as it did to build, and that
 * would dirty all of its pages in every execution. So in a long row of frees, the set-up's blocks
 * stay. One that looks damaged is left to the library, which then aborts as it would. */
#include "rewind.h"

enum { LONG_ROW = 256 };
/* glibc puts a size before each block. Its lowest bit says that the block before is in use. */
enum { LEAST_SIZE = 32, FLAGS = 15, FOLLOWS_A_USED_BLOCK = 1 };

/* junk.c resets this at each allocation. */
unsigned gainsay_frees_in_a_row;

static bool looks_sound(uintptr_t block, uintptr_t heap_end) {
    if (block & FLAGS || block >= heap_end) return false;
    uintptr_t size = ((const uintptr_t *)block)[-1] & ~(uintptr_t)FOLLOWS_A_USED_BLOCK;
    return !(size & FLAGS) && size >= LEAST_SIZE && size <= heap_end - block;
}

static bool is_spared(uintptr_t block) {
    const struct rewinder *rewinder = gainsay_rewinder;
    if (!is_rewinding() || block >= rewinder->at_snapshot.programs_break || block < rewinder->first_break) return false;
    return ++gainsay_frees_in_a_row > LONG_ROW && looks_sound(block, rewinder->programs_break);
}

void __real_free(void *);
void __wrap_free(void *block) {
    if (!is_spared((uintptr_t)block)) __real_free(block);
}
