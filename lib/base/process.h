/* Starting other programs. Everything here dies on failure. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "lib/base/memory.h"

enum { HANDOVER_LIMIT = 32 };

struct handover {
	int ours, theirs;
};

struct command {
	const char *const *words;
	/* NULL keeps ours. */
	const char *const *environment;
	/* Descriptors to pass besides the standard three, or in their place. */
	struct handover handovers[HANDOVER_LIMIT];
	size_t handover_count;
	/* If above 0, a pidfd whose user, mount, network and IPC namespaces the child joins. */
	int namespaces;
	/* If above 0, the pid namespace in which its own children are then born. */
	int pids;
	/* If set, the only processors that it may use. */
	const cpu_set_t *processors;
	/* What the child gets when we die: SIGKILL unless set. */
	int death_signal;
	bool outlives_us;
	/* If above 0, two ends of a socket: the child does nothing until we write to the first. */
	int cue[2];
	/* If above 0, a descriptor of ours that process_stand_in() closes once the child has it. */
	int given;
	/* Out of reach of the terminal's signals, and off our working directory. */
	bool own_session;
	/* Only the former. */
	bool own_group;
};

struct child {
	pid_t pid;
	int pidfd; /* readable once it has ended */
};

void command_pass(struct command *command, int ours, int theirs);
/* The child starts with every signal unblocked and at its default. words[0] is sought on our PATH.
 */
struct child process_start(const struct command *command);
/* The same, but the child returns too, with a pid of 0, and is to become something itself. */
struct child process_branch(const struct command *command);
/* Becomes the command, without a death signal. */
_Noreturn void process_become(const struct command *command);
/* Reaps the child, and returns its status as a shell gives it: 128 + N for signal N. */
int process_wait(struct child child);
int process_shell_status(int wait_status);
/* Runs the command to its end, and passes signals on to it, except those that a terminal sent to
 * both. */
int process_stand_in(const struct command *command);
/* Its second half, for a child that has been started. It closes signals, and unblocks them. */
int process_see_out(int signals, struct child child);
/* Passes them on only until that descriptor can be read, and tells if any came. */
bool process_pass_signals(int signals, struct child child, int until);
/* Runs the command to its end, and appends its standard output to output. */
int process_capture(struct command *command, struct buffer *output);

/* Both ends close on exec. */
void make_pipe(int ends[2]);
void make_socket_pair(int type, int ends[2]);
/* Blocks the signals in a list that ends with 0, and returns a signalfd for them. */
int signal_descriptor(const int *signals);
void signals_unblock(void);
/* Those that a program passes on when it stands in for another; for signal_descriptor(). */
extern const int passed_signals[];
