/* Leaves junk wherever an ordinary, dynamic build has some and a static one would have zeros, so
 * that reading uninitialised memory goes as wrong here. It is the same junk in every execution. */
#include "rewind.h"

#include <string.h>

#define TEXT_(number) #number
#define TEXT(number) TEXT_(number)
/* A little more than the loader uses to look one function up, and to start a program. */
#define LOOK_UP_DEPTH 4096
enum { START_DEPTH = 3 * LOOK_UP_DEPTH };

__attribute__((used, aligned(64))) static unsigned char junk[LOOK_UP_DEPTH];

void gainsay_leave_first_junk(char *stack_pointer) {
    uint64_t bits = 1;
    for (size_t at = 0; at < sizeof junk; at++) {
        bits = bits * 6364136223846793005 + 1442695040888963407;
        /* The compiler tests a bool by its lowest bit, or by all of them. */
        junk[at] = bits >> 56 | 1;
    }
    for (size_t depth = sizeof junk; depth <= START_DEPTH; depth += sizeof junk) {
        memcpy(stack_pointer - depth, junk, sizeof junk);
    }
}

/* The stubs of build/junk.rs call this, with a function's arguments in the registers. */
__asm__(".pushsection .text\n"
        ".globl gainsay_leave_junk\n"
        "gainsay_leave_junk:\n"
        "  push %rdi\n"
        "  push %rsi\n"
        "  push %rcx\n"
        "  mov $" TEXT(LOOK_UP_DEPTH) ", %ecx\n"
        "  sub %rcx, %rsp\n"
        "  mov %rsp, %rdi\n"
        "  lea junk(%rip), %rsi\n"
        "  rep movsb\n"
        "  mov %rdi, %rsp\n"
        "  pop %rcx\n"
        "  pop %rsi\n"
        "  pop %rdi\n"
        "  mov junk(%rip), %r11\n"
        "  mov %r11, -8(%rsp)\n"
        "  mov %r11, -16(%rsp)\n"
        "  mov %r11, -24(%rsp)\n"
        "  ret\n"
        ".popsection\n");

/* A block that has been free starts with the allocator's pointers. Ours are low addresses, whose
 * upper halves would read as zeros. */
void *__real_malloc(size_t);
void *__wrap_malloc(size_t size) {
    gainsay_frees_in_a_row = 0;
    uint64_t *words = __real_malloc(size);
    for (size_t at = 0; words && at < 4 && at * sizeof *words < size && words[at]; at++) {
        if (words[at] >> 32 == 0) words[at] |= 0x5555ULL << 32;
    }
    return words;
}
