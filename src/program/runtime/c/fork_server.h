/* What the fork server shares with a child that forks in its turn: see set_up.c. */
#pragma once
#include "channel.h"

/* A child that exits so, between calls, asks that no later one hold a set-up. */
enum { HOLDING_DOES_NOT_PAY = 2 };
extern bool gainsay_may_hold;

/* Waits for a child to end, and finishes the call that it was executing. Says whether it had none. */
bool gainsay_await_child(pid_t child);
