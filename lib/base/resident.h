/*
 * A program that stays loaded, and takes one command after another from its parent. A command comes
 * as exec would bring it: words, an environment and descriptors. A resident goes on only after
 * success. On any failure it exits as it always would, so only one path has to be repeatable.
 */
#pragma once

#include <poll.h>

#include "lib/base/process.h"

/* Marks a static variable that is zeroed before each command. */
#define PER_COMMAND __attribute__((section("per_command")))

/* The exit status of a resident that has done nothing about a command, which can be run afresh. */
enum { EXIT_NOT_TAKEN = 99 };

struct resident {
	struct child child; /* its pid is 0 while there is none */
	int door;	    /* readable once a command has ended */
};

/* For the parent. The resident's standard descriptors lead nowhere until its first command. */
struct resident resident_start(struct command command);
/* False if it has not been given the command, which may be too long. */
bool resident_order(const struct resident *resident, const struct command *command);
/* The command's status. If the resident has ended with it, it is reaped. */
int resident_wait(struct resident *resident);
/* Lets an idle one end, and returns its status. It does nothing if there is none. */
int resident_stop(struct resident *resident);

/* For the resident. Each command's end closes every descriptor but those that this has moved. */
int resident_keep(int descriptor);
/*
 * Waits for a command, takes on its environment and descriptors, and returns its words. It exits
 * with EXIT_NOT_TAKEN once the parent has no more, or if any of the others has an event.
 */
const char *const *resident_next(const struct pollfd *others, size_t count);
/* Tells the parent that the command has ended, and that another can follow. */
void resident_done(int status);
