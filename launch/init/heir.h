/* Finding the process that carries on for a program that has put itself in the background. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/*
 * ended has exited, and is not yet reaped. Gives the oldest of our children that is a detached copy
 * of it or, if any will do, the oldest of all. 0 if there is none.
 */
pid_t heir_of(pid_t ended, bool any_will_do);
