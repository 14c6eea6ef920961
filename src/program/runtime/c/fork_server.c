/* Stops the program just before its first constructor, and forks it from there for each call.
 * With the rewinder, a child executes call after call, and is replaced only when it ends. */
#include "fork_server.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* In rewind.c, where that is linked. */
__attribute__((weak)) void gainsay_call_aside(void (*function)(void));
__attribute__((weak)) void gainsay_rewind(void);
/* In rust.c, where that is linked. */
extern const bool gainsay_lacks_fault_handler __attribute__((weak));

bool gainsay_may_hold = true;
static int argument_count;
static char **arguments, **environment;

/* Hides the variable too, so that a program that starts itself again gets no second server. */
static const char *take_mode(void) {
    static const char name[] = "GAINSAY_SERVER=";
    for (char **entry = environment; *entry; entry++) {
        if (strncmp(*entry, name, sizeof name - 1) == 0) {
            **entry = '_';
            return *entry + sizeof name - 1;
        }
    }
    return NULL;
}

static void object_to_system_call(long number) {
    char why[96];
    switch (number) {
#ifdef __x86_64__
    case SYS_fork:
    case SYS_vfork:
    case 435: /* clone3 */
#endif
    case SYS_clone: gainsay_object("it starts a thread or a process"); break;
    case SYS_rt_sigaction:
    case SYS_rt_sigprocmask: gainsay_object("it handles signals, or starts a thread"); break;
    case SYS_prlimit64: gainsay_object("it changes its resource limits"); break;
    default:
        snprintf(why, sizeof why, "it makes system call %ld in a way that cannot be undone", number);
        gainsay_object(why);
    }
}

bool gainsay_await_child(pid_t child) {
    struct channel *channel = gainsay_channel;
    struct rusage usage;
    int status;
    if (kernel(SYS_wait4, child, &status, 0, &usage) != child) quit(1);
    bool has_retired = !channel->started_at;
    if (has_retired && WIFEXITED(status) && WEXITSTATUS(status) == HOLDING_DOES_NOT_PAY) {
        gainsay_may_hold = false;
    } else if (has_retired) {
        if (status != 0) gainsay_object("its memory could not be restored");
    } else if (WIFSIGNALED(status)) {
        bool is_fault = WTERMSIG(status) == SIGSEGV || WTERMSIG(status) == SIGBUS;
        bool is_in_doubt = is_fault && &gainsay_lacks_fault_handler;
        gainsay_finish_call(is_in_doubt ? UNDECIDED : SIGNALLED, WTERMSIG(status), &usage);
    } else {
        /* Aborting makes such calls too, and that is no reason to slow down. */
        if (channel->unsupported_call) object_to_system_call(channel->unsupported_call - 1);
        gainsay_finish_call(EXITED, WEXITSTATUS(status), &usage);
    }
    channel->unsupported_call = 0;
    /* Orphans come to us. They could write into the next output, so have the group killed. */
    if (kernel(SYS_wait4, -1, NULL, WNOHANG, NULL) != -ECHILD) quit(0);
    return has_retired;
}

/* Returns only in a process that is to run the program. */
static void serve(void) {
    const char *mode = take_mode();
    if (!mode) return;
    if (!gainsay_open_channel(argument_count, arguments)) quit(1);
    kernel(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);
    bool rewinds = gainsay_rewind && strcmp(mode, "rewind") == 0;
    for (;;) {
        gainsay_await_call();
        gainsay_channel->processor_time = 0;
        pid_t child = fork();
        if (child < 0) quit(1);
        if (child == 0) break;
        gainsay_channel->worker = child;
        gainsay_await_child(child);
    }
    if (rewinds && !gainsay_channel->objection[0]) gainsay_rewind(); /* returns if it cannot */
    gainsay_begin_call();
    gainsay_move_streams_to_files(0);
}

static void enter(int argc, char **argv, char **envp) {
    argument_count = argc;
    arguments = argv;
    environment = envp;
    if (gainsay_call_aside) {
        gainsay_call_aside(serve);
    } else {
        serve();
    }
}

/* After the libraries' own early constructors, and before the first priority open to programs. */
__attribute__((used, section(".init_array.00100"), aligned(sizeof(void *))))
static void (*entry)(int, char **, char **) = enter;
