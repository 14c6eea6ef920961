/* Executes the program again and again in one process, restoring its state in between.
 *
 * The kernel hands every system call of the program to us (syscall user dispatch). One that we can
 * neither emulate nor undo turns this process into a plain child of the fork server. */
#include "rewind.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <ucontext.h>

enum { SIDE_STACK_SIZE = 256 << 10, SYSCALL_INSTRUCTION_SIZE = 2 };
/* Older headers lack these. */
enum { SET_DISPATCH = 59, DISPATCH_OFF = 0, DISPATCH_ON = 1, HAS_RESTORER = 0x04000000 };

int __clock_gettime(clockid_t, struct timespec *);
int __cxa_atexit(void (*)(void *), void *, void *);
/* std::ios_base::Init, if the program uses iostreams. */
__attribute__((weak)) void open_iostreams(void *) __asm__("_ZNSt8ios_base4InitC1Ev");
__attribute__((weak)) void close_iostreams(void *) __asm__("_ZNSt8ios_base4InitD1Ev");

struct rewinder *gainsay_rewinder;
static char *side_stack;
static void (*server)(void);

/* A generator's clock_gettime is made up, and this one is not. */
void gainsay_quick_clock(struct timespec *now) { __clock_gettime(CLOCK_MONOTONIC, now); }

/* The guard pages also keep the kernel from merging this with a mapping of the program's. */
void *gainsay_reserve(size_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    long start = kernel(SYS_mmap, 0, size + 2 * PAGE, PROT_NONE, flags, -1, 0);
    if (start < 0 || kernel(SYS_mprotect, start + PAGE, size, PROT_READ | PROT_WRITE) < 0) quit(1);
    return (void *)(start + PAGE);
}

/* Starts the libraries before the snapshot, as that costs more than most executions. A fresh
 * process does the same, so that its heap and stack start out the same. */
static void warm_up_and_serve(void) {
    static char iostreams;
    static void *volatile first_allocation;
    first_allocation = malloc(1);
    if (first_allocation && open_iostreams && close_iostreams) {
        open_iostreams(&iostreams);
        __cxa_atexit(close_iostreams, &iostreams, NULL);
    }
    if (gainsay_leave_first_junk) gainsay_leave_first_junk(gainsay_parked_stack());
    server();
}

void gainsay_call_aside(void (*function)(void)) {
    server = function;
    side_stack = gainsay_reserve(SIDE_STACK_SIZE);
    gainsay_park(warm_up_and_serve, side_stack + SIDE_STACK_SIZE);
}

bool gainsay_open_as(const char *path, int descriptor) {
    long opened = kernel(SYS_open, path, O_RDONLY);
    bool is_open = kernel(SYS_dup3, opened, descriptor, O_CLOEXEC) >= 0;
    kernel(SYS_close, opened);
    return is_open;
}

__attribute__((noreturn)) static void start_execution(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    rewinder->input_position = 0;
    if (rewinder->set_up) {
        gainsay_skip_set_up(rewinder->set_up);
    } else {
        gainsay_begin_call();
        gainsay_time_set_up();
    }
    gainsay_resume();
}

static long finish_and_restart(long ending, long code, long unused, long also_unused) {
    (void)unused, (void)also_unused;
    struct rewinder *rewinder = gainsay_rewinder;
    struct rusage usage;
    kernel(SYS_getrusage, RUSAGE_THREAD, &usage);
    gainsay_finish_call(ending, code, &usage);
    /* The peak never falls, so it would be held against every later execution. */
    if (is_over_memory_limit(&usage) || rewinder->must_retire) quit(0);
    struct span spare_blocks = {rewinder->blocks_end, BLOCKS_START + KEPT_SIZE - rewinder->blocks_end};
    gainsay_undo_system_calls();
    long page_faults = usage.ru_minflt + usage.ru_majflt;
    if (!gainsay_restore(rewinder->snapshot, page_faults, spare_blocks)) quit(0);
    gainsay_await_call();
    start_execution();
}

void gainsay_end_execution(enum ending ending, int code) {
    gainsay_call_on(ending, code, 0, 0, finish_and_restart, gainsay_rewinder->lower_stack_top);
    __builtin_unreachable();
}

static long handle_trap_with(void (*handler)(int, siginfo_t *, void *)) {
    /* SA_NODEFER, as an execution ends by jumping out of the handler. */
    struct {
        void (*handler)(int, siginfo_t *, void *);
        unsigned long flags;
        void (*restorer)(void);
        uint64_t mask;
    } action = {handler, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | HAS_RESTORER,
                gainsay_return_from_signal, 0};
    return kernel(SYS_rt_sigaction, SIGSYS, &action, NULL, sizeof action.mask);
}

static void stop_rewinding(long system_call) {
    struct rewinder *rewinder = gainsay_rewinder;
    rewinder->is_active = false;
    gainsay_channel->unsupported_call = system_call + 1;
    gainsay_make_files_real();
    gainsay_leave_memory_to_kernel();
    kernel(SYS_prctl, SET_DISPATCH, DISPATCH_OFF);
    handle_trap_with(NULL);
}

static void on_system_call(int signal, siginfo_t *information, void *context) {
    (void)signal;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    long arguments[6] = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                         registers[REG_R10], registers[REG_R8],  registers[REG_R9]};
    long result = gainsay_emulate(information->si_syscall, arguments);
    if (result == UNSUPPORTED) {
        /* The program makes the call again, and this time the kernel answers. */
        stop_rewinding(information->si_syscall);
        registers[REG_RIP] -= SYSCALL_INSTRUCTION_SIZE;
        result = information->si_syscall;
    }
    registers[REG_RAX] = result;
}

/* Unlike the rest of the interception, this is not inherited. */
static bool start_dispatch(void) {
    long gate_size = gainsay_gate_end - gainsay_gate_start;
    return kernel(SYS_prctl, SET_DISPATCH, DISPATCH_ON, gainsay_gate_start, gate_size) == 0;
}

static bool intercept_system_calls(void) {
    stack_t stack = {.ss_sp = side_stack, .ss_size = SIDE_STACK_SIZE};
    sigset_t trap;
    sigemptyset(&trap);
    sigaddset(&trap, SIGSYS);
    return kernel(SYS_sigaltstack, &stack) == 0 && handle_trap_with(on_system_call) == 0 &&
           kernel(SYS_rt_sigprocmask, SIG_UNBLOCK, &trap, NULL, sizeof(uint64_t)) == 0 && start_dispatch();
}

void gainsay_rewind(void) {
    /* A huge page would make 512 pages dirty at one touch. */
    kernel(SYS_prctl, PR_SET_THP_DISABLE, 1);

    if (gainsay_start_rust) gainsay_start_rust();
    uintptr_t first_break = gainsay_widen_heap();
    struct snapshot *snapshot = gainsay_survey_memory();
    struct rewinder *rewinder = gainsay_rewinder = gainsay_reserve(sizeof *rewinder);
    rewinder->snapshot = snapshot;
    rewinder->stack_top = side_stack + SIDE_STACK_SIZE;
    rewinder->lower_stack_top = side_stack + SIDE_STACK_SIZE / 2;
    for (int stream = 0; stream < 3; stream++) {
        kernel(SYS_fstat, stream, &rewinder->stream_status[stream]);
    }
    if (snapshot) gainsay_prepare_memory(first_break);
    if (!snapshot || !gainsay_take_snapshot(snapshot)) {
        gainsay_object("this system does not tell which pages are dirty");
    } else if (!intercept_system_calls()) {
        gainsay_object("this kernel has no syscall user dispatch, which came with Linux 5.11");
    } else {
        rewinder->is_active = true;
        start_execution();
    }
}

void gainsay_rewind_to(struct set_up *set_up) {
    gainsay_rewinder->set_up = set_up;
    gainsay_hold_memory();
    if (!gainsay_borrow_snapshot(gainsay_rewinder->snapshot) || !start_dispatch()) quit(1);
    start_execution();
}
