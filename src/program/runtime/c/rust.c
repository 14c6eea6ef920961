/* Lets Rust's standard library start with no system call. The linker sends its calls here (--wrap).
 *
 * It checks that the streams are open, ignores SIGPIPE, finds the stack's end in /proc, and sets up
 * a handler that aborts when the stack overflows. The second and third are done once, before the
 * snapshot. The handler is left out, so an execution that faults is judged in a fresh process.
 * Whatever another release does besides is trapped, as any system call is. */
#include "rewind.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>

/* See fork_server.c. */
const bool gainsay_lacks_fault_handler = true;

static pthread_t main_thread;
static void *stack_start;
static size_t stack_size;
static sighandler_t pipe_handler = SIG_DFL;

int __real_poll(struct pollfd *, nfds_t, int);
sighandler_t __real_signal(int, sighandler_t);
int __real_sigaction(int, const struct sigaction *, struct sigaction *);
int __real_pthread_getattr_np(pthread_t, pthread_attr_t *);

void gainsay_start_rust(void) {
    __real_signal(SIGPIPE, SIG_IGN);
    pthread_attr_t attributes;
    main_thread = pthread_self();
    if (__real_pthread_getattr_np(main_thread, &attributes) != 0) return;
    pthread_attr_getstack(&attributes, &stack_start, &stack_size);
    pthread_attr_destroy(&attributes);
}

int __wrap_poll(struct pollfd *streams, nfds_t count, int timeout) {
    static bool has_checked;
    if (!is_rewinding() || has_checked || count != 3 || timeout != 0) return __real_poll(streams, count, timeout);
    has_checked = true;
    for (nfds_t index = 0; index < count; index++) streams[index].revents = 0;
    return 0;
}

sighandler_t __wrap_signal(int signal, sighandler_t handler) {
    if (!is_rewinding() || signal != SIGPIPE || handler != SIG_IGN) return __real_signal(signal, handler);
    sighandler_t before = pipe_handler;
    pipe_handler = handler;
    return before;
}

/* The library sets no handler where it finds anything but the default. */
int __wrap_sigaction(int signal, const struct sigaction *action, struct sigaction *before) {
    bool is_fault = signal == SIGSEGV || signal == SIGBUS;
    if (!is_rewinding() || !is_fault || action || !before) return __real_sigaction(signal, action, before);
    *before = (struct sigaction){.sa_handler = SIG_IGN};
    return 0;
}

int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    if (!stack_start || thread != main_thread) return __real_pthread_getattr_np(thread, attributes);
    pthread_attr_init(attributes);
    pthread_attr_setguardsize(attributes, 0);
    return pthread_attr_setstack(attributes, stack_start, stack_size);
}
