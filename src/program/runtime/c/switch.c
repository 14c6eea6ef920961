/* The rewinder's few lines of assembly. */
#include "rewind.h"

/* Kept off the program's stack, which must look as it does in a fresh process. */
__attribute__((used)) static uint64_t parked[8];

char *gainsay_parked_stack(void) { return (char *)*(volatile uint64_t *)parked; }

#define FUNCTION(name) ".globl " #name "\n.type " #name ", @function\n" #name ":\n"

__asm__(".pushsection .text\n"

        /* Only system calls from between these two labels reach the kernel directly. */
        FUNCTION(gainsay_gate_start)
        FUNCTION(gainsay_gate)
        "  mov %rdi, %rax\n"
        "  mov %rsi, %rdi\n"
        "  mov %rdx, %rsi\n"
        "  mov %rcx, %rdx\n"
        "  mov %r8, %r10\n"
        "  mov %r9, %r8\n"
        "  mov 8(%rsp), %r9\n"
        "  syscall\n"
        "  ret\n"
        FUNCTION(gainsay_return_from_signal)
        "  mov $15, %eax\n"
        "  syscall\n"
        "  ud2\n"
        FUNCTION(gainsay_gate_end)

        FUNCTION(gainsay_park)
        "  lea parked(%rip), %rax\n"
        "  mov %rsp, 0(%rax)\n"
        "  mov %rbx, 8(%rax)\n"
        "  mov %rbp, 16(%rax)\n"
        "  mov %r12, 24(%rax)\n"
        "  mov %r13, 32(%rax)\n"
        "  mov %r14, 40(%rax)\n"
        "  mov %r15, 48(%rax)\n"
        "  stmxcsr 56(%rax)\n"
        "  fnstcw 60(%rax)\n"
        "  mov %rsi, %rsp\n"
        "  call *%rdi\n"
        FUNCTION(gainsay_resume)
        "  lea parked(%rip), %rax\n"
        "  mov 0(%rax), %rsp\n"
        "  mov 8(%rax), %rbx\n"
        "  mov 16(%rax), %rbp\n"
        "  mov 24(%rax), %r12\n"
        "  mov 32(%rax), %r13\n"
        "  mov 40(%rax), %r14\n"
        "  mov 48(%rax), %r15\n"
        "  ldmxcsr 56(%rax)\n"
        "  fninit\n"
        "  fldcw 60(%rax)\n"
        "  ret\n"

        FUNCTION(gainsay_call_on)
        "  mov %rsp, -8(%r9)\n"
        "  lea -16(%r9), %rsp\n"
        "  call *%r8\n"
        "  mov 8(%rsp), %rsp\n"
        "  ret\n"

        ".popsection\n");
