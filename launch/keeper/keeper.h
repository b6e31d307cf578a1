/* The keeper sees one generation through, from outside its namespaces. */
#pragma once

#include "launch/keeper/ending.h"
#include "lib/json.h"
#include "lib/process.h"

struct keeper {
	const char *path; /* of the session directory */
	const cJSON *configuration;
	int folder, tree_lock, signals, notify, log;
	int64_t generation;

	struct child holder; /* session-ns; pid 0 until it runs */
	int first_process;   /* a pidfd of s6-svscan, or -1 */
	int scratch;	     /* the session's /tmp/xwitness, or -1 */
	int control, guest_input;
	pid_t guest_init; /* 0 until it is waiting */

	int64_t kill_at; /* when the guest is to be killed, once it is known to have to end */
	struct ending ending;
};

/* events.c */

enum wake { WOKE_OTHER, WOKE_NEWS, WOKE_DEADLINE };

/* Waits for other (or -1), or for news, which it notes in the keeper before it returns. */
enum wake keeper_await(struct keeper *keeper, int other, int64_t deadline);
/* Whether anything noted so far means that the generation cannot go on. */
bool keeper_must_end(const struct keeper *keeper);
/* Waits for other to be readable. False if the generation must end, or the deadline passes. */
bool keeper_await_descriptor(struct keeper *keeper, int other, int64_t deadline);
/* The guest gets no longer than this from now. */
void keeper_limit_guest(struct keeper *keeper, int64_t milliseconds);
void keeper_tell_guest(const struct keeper *keeper, const char *word, int number);
/* Runs a program of ours and returns its JSON. NULL if it fails, noting why, or is overtaken. */
cJSON *keeper_run(struct keeper *keeper, struct command *command, int64_t deadline);

/* staging.c: returns what stage-verify prepared, or NULL. */
cJSON *keeper_stage(struct keeper *keeper);

/* mounts.c: the host paths that the guest is given, and where session-ns binds each first. */
struct list guest_mounts(const cJSON *configuration);
char *mount_source(size_t index);

/* scratch.c: fills the session's /tmp/xwitness. */
void scratch_fill(const struct keeper *keeper, const cJSON *prepared);

/* tree.c */
bool tree_start(struct keeper *keeper, const cJSON *prepared, int64_t deadline);
/* Asks the guest to end, forces it at kill_at, and returns when nothing is left. */
void tree_stop(struct keeper *keeper);
