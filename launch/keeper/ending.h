/* What happened to a generation, and the verdict on it. Pure. */
#pragma once

#include <stdbool.h>

#include "lib/base/json.h"
#include "lib/session/limits.h"

enum sighting { SEEN_NOTHING, SEEN_NO, SEEN_YES };

struct service {
	const char *wording;
	const char *names[3]; /* of its folders and its logs; none after the last service */
};

/* Each ends the session if it dies. */
extern const struct service optional_services[];

/* Starts zeroed. */
struct ending {
	const char *program;
	bool was_ready; /* every gate had passed */
	bool stop_requested, timed_out;
	bool guest_started, guest_ended, x_server_died, tree_ended, processes_gone;
	const struct service *dead_service;
	enum sighting socket_gone, scratch_gone;
	int exec_error; /* an errno, if the program could not be run */
	bool killed;	/* by a signal, whose number is then in status */
	int status;
	bool signalled; /* we asked it to end while it still ran */
	bool forced;	/* and then had to kill it */
	bool limits_hit[LIMITS];
	/* The shutdown dialogue. */
	bool prompted, answered, progressed, progressed_after_answer, grace_ran_out;
	const cJSON *dialogue; /* the profile's, or NULL */

	cJSON *failure; /* the error of a step or a gate */
};

/* The final fields of the run record. */
cJSON *ending_facts(const struct ending *ending);
/* The logs that may explain a failure, the likeliest first; NULL-terminated. */
const char *const *ending_logs(const struct ending *ending);
