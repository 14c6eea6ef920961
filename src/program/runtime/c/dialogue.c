/* Lets a solution and an interactor talk with no pipe: each reads the other's output in its channel.
 *
 * A side tells what it has said only when it waits or ends, so one of the two runs at a time. */
#include "files.h"

#include <linux/futex.h>
#include <signal.h>
#include <string.h>

/* gainsay holds this much for a side that is slow to read, and beyond it a real writer may block. */
enum { MOST_SAID = 1 << 20 };

static uint32_t what_they_said(void) { return __atomic_load_n(&gainsay_peer->said, __ATOMIC_SEQ_CST); }

struct reading gainsay_listen(uint64_t *position) {
    uint32_t said;
    while ((said = what_they_said()) <= *position) {
        gainsay_tell_peer(0);
        __atomic_store_n(&gainsay_channel->is_listening, true, __ATOMIC_SEQ_CST);
        kernel(SYS_futex, &gainsay_peer->said, FUTEX_WAIT, said);
        gainsay_channel->is_listening = false;
    }
    uint64_t size = said & SAID_SIZE;
    if (size == *position) gainsay_channel->has_heard_the_end = true;
    return (struct reading){((const struct reply *)((const char *)gainsay_peer + REPLIES))->output, size, position};
}

void gainsay_before_speaking(uint64_t size) {
    if (what_they_said() & HAS_REJECTED) gainsay_end_execution(SIGNALLED, SIGPIPE);
    if (current_reply()->output_size + size > MOST_SAID) gainsay_end_execution(UNDECIDED, 0);
}

long gainsay_ignore_broken_pipes(const long a[6]) {
    /* The kernel's struct starts with the handler. */
    enum { ACTION_SIZE = 32 };
    if (!gainsay_peer || a[0] != SIGPIPE || !a[1] || *(sighandler_t *)a[1] != SIG_IGN) return UNSUPPORTED;
    if (a[2]) memset((void *)a[2], 0, ACTION_SIZE);
    return 0;
}

void gainsay_leave_dialogue(void) {
    gainsay_object("it starts a thread, handles signals, or needs a real pipe or file");
    gainsay_finish_call(UNDECIDED, 0, &(struct rusage){0});
    quit(0);
}
