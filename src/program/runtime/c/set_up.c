/* Runs a costly set-up, such as a sieve, once for many executions.
 *
 * The set-up is what a program does before its first system call that could depend on the case,
 * most often a read. There this process forks. It then only holds that state, while a child rewinds
 * to it, and is replaced as a child of the fork server is. Each execution is charged the set-up's
 * time, and starts with what it printed. */
#include "fork_server.h"
#include "rewind.h"

#include <linux/futex.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

/* In nanoseconds: about what holding a set-up costs, and the least set-up that repays that over time. */
enum { COST_OF_HOLDING = 2000000, LEAST_DURATION = 100000 };
/* A set-up that has read a clock or entropy serves only so many executions. */
enum { EXECUTIONS_IF_VARIED = 64 };
/* Any other may have done so unseen. It runs again once it has served this many, and is this many
 * times as old as it is costly. */
enum { LEAST_EXECUTIONS = 1000, LEAST_AGE = 32 };
/* With fewer, its children are not worth their forks. */
enum { EXECUTIONS_FOR_EACH_CHILD = 2 };
enum { MOST_OUTPUT = 1 << 20 };

/* The linker defines this if the source names rdtsc or its like, which we cannot see being used. */
extern const char gainsay_asks_processor[] __attribute__((weak));

/* The holder shares this with its children. */
struct set_up {
    uint64_t duration, processor_time, ended_at, executions;
    bool is_varied;
    size_t arguments_size, output_size, frames_size;
    /* `frames` is our own stack, on which the call that ended the set-up is being answered. */
    char *arguments, *output, *frames;
    char bytes[];
};

static uint64_t processor_time(void) {
    struct timespec time;
    kernel(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static uint64_t time_so_far(void) { return processor_time() - gainsay_rewinder->set_up_began; }

static bool is_varied(void) { return gainsay_rewinder->has_read_entropy || gainsay_asks_processor; }

static struct set_up *record_set_up(void) {
    const struct request *request = current_request();
    const struct reply *reply = current_reply();
    size_t frames_size = gainsay_rewinder->stack_top - gainsay_parked_stack();
    size_t size = sizeof(struct set_up) + request->arguments_size + reply->output_size + frames_size;
    long start = kernel(SYS_mmap, 0, size, BLOCK_ACCESS, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (start < 0) return NULL;
    struct set_up *set_up = (struct set_up *)start;
    uint64_t now = gainsay_now(), used = time_so_far();
    *set_up = (struct set_up){
        /* Wall time includes waiting for a core, but a clock that was read must not go back. */
        .duration = is_varied() ? now - gainsay_channel->started_at : used,
        .processor_time = used,
        .ended_at = now,
        .is_varied = is_varied(),
        .arguments_size = request->arguments_size,
        .output_size = reply->output_size,
        .frames_size = frames_size,
        .arguments = set_up->bytes,
    };
    set_up->output = mempcpy(set_up->arguments, request->bytes, request->arguments_size);
    set_up->frames = mempcpy(set_up->output, reply->output, reply->output_size);
    memcpy(set_up->frames, gainsay_parked_stack(), frames_size);
    return set_up;
}

static bool suits_the_call(const struct set_up *set_up) {
    const struct request *request = current_request();
    return !request->has_seed && request->arguments_size == set_up->arguments_size &&
           memcmp(request->bytes, set_up->arguments, set_up->arguments_size) == 0;
}

static bool is_stale(const struct set_up *set_up) {
    if (set_up->is_varied) return set_up->executions >= EXECUTIONS_IF_VARIED;
    return set_up->executions >= LEAST_EXECUTIONS &&
           gainsay_now() - set_up->ended_at > LEAST_AGE * (set_up->processor_time + COST_OF_HOLDING);
}

void gainsay_skip_set_up(struct set_up *set_up) {
    struct channel *channel = gainsay_channel;
    if (!suits_the_call(set_up) || is_stale(set_up)) quit(0);
    set_up->executions++;
    memcpy(gainsay_parked_stack(), set_up->frames, set_up->frames_size);
    gainsay_begin_call();
    memcpy(current_reply()->output, set_up->output, set_up->output_size);
    current_reply()->output_size = set_up->output_size;
    gainsay_hold_clocks_back(channel->started_at - set_up->ended_at);
    channel->started_at -= set_up->duration;
    channel->processor_time -= set_up->processor_time;
}

/* Gives the status to exit with, once the set-up must run again. */
static int serve_from(struct set_up *set_up) {
    for (uint64_t retirements = 0; !is_stale(set_up) && !gainsay_channel->objection[0]; gainsay_await_call()) {
        /* Where the arguments change no set-up would last, and copying a page costs more than making it. */
        bool dirties_too_much = retirements > 1 && set_up->executions < EXECUTIONS_FOR_EACH_CHILD * retirements;
        if (!suits_the_call(set_up) || dirties_too_much) return HOLDING_DOES_NOT_PAY;
        gainsay_channel->processor_time = 0;
        /* The C library's fork would change the program's memory. */
        long child = kernel(SYS_clone, SIGCHLD);
        if (child < 0) return HOLDING_DOES_NOT_PAY;
        if (child == 0) gainsay_rewind_to(set_up);
        retirements += gainsay_await_child(child);
    }
    return 0;
}

static void hold(void) {
    struct set_up *set_up = record_set_up();
    /* Opened here, this lets a child read our memory with no permission to trace us. */
    if (!set_up || !gainsay_open_as("/proc/self/mem", HOLDER_FD)) return;
    kernel(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);
    /* This call starts again in the child. */
    __atomic_store_n(&gainsay_channel->started_at, 0, __ATOMIC_RELEASE);
    quit(serve_from(set_up));
}

static bool is_worth_holding(void) {
    /* A first execution is slow for its page faults. */
    bool must_repay_soon = gainsay_rewinder->set_ups_timed == 1 || is_varied();
    if (time_so_far() < (must_repay_soon ? COST_OF_HOLDING : LEAST_DURATION)) return false;
    /* A child would not have this peak. */
    struct rusage usage;
    kernel(SYS_getrusage, RUSAGE_THREAD, &usage);
    return !is_over_memory_limit(&usage) && !gainsay_has_used_files() && current_reply()->output_size <= MOST_OUTPUT;
}

/* Whether the case has no part in this call, and a fork keeps all that it does. */
static bool belongs_to_set_up(long number, const long a[6]) {
    switch (number) {
    case SYS_clock_gettime: case SYS_gettimeofday: case SYS_time: case SYS_getrandom: case SYS_getpid:
        gainsay_rewinder->has_read_entropy = true;
        return true;
    case SYS_write: case SYS_writev: case SYS_fstat: case SYS_newfstatat: case SYS_ioctl:
        return (int)a[0] == STDOUT_FILENO || (int)a[0] == STDERR_FILENO;
    case SYS_mmap: return (int)a[2] == BLOCK_ACCESS && ((int)a[3] & ~MAP_NORESERVE) == BLOCK_FLAGS;
    case SYS_futex: return (a[1] & FUTEX_CMD_MASK) == FUTEX_WAKE;
    case SYS_brk: case SYS_munmap: case SYS_mremap: case SYS_prlimit64: case SYS_sysinfo:
    case SYS_sched_getaffinity: case SYS_gettid:
    /* One that reads nothing may be there to give new output each time. */
    case SYS_exit: case SYS_exit_group:
        return true;
    default: return false;
    }
}

void gainsay_time_set_up(void) {
    struct rewinder *rewinder = gainsay_rewinder;
    /* Once with its page faults, and once without. */
    rewinder->is_timing_set_up = rewinder->set_ups_timed < 2 && gainsay_may_hold && !current_request()->has_seed;
    if (!rewinder->is_timing_set_up) return;
    rewinder->set_ups_timed++;
    rewinder->has_read_entropy = rewinder->has_read_clock = false;
    rewinder->set_up_began = processor_time();
}

void gainsay_follow_set_up(long number, const long arguments[6]) {
    if (belongs_to_set_up(number, arguments)) return;
    gainsay_rewinder->is_timing_set_up = false;
    if (is_worth_holding()) gainsay_park(hold, gainsay_rewinder->lower_stack_top);
}
