/* Things done to a session directory by other programs, on behalf of the keeper and xwitness. */
#pragma once

#include "lib/base/json.h"
#include "lib/base/process.h"

/* A recordctl that has been started, and waits for its facts. */
struct change {
	const char *verb; /* NULL if there is none */
	struct child recorder;
	int line;
};

/* recordctl begin, amend, end or prune. Returns its result. If recordctl fails, we exit with its
 * error. */
cJSON *change_record(const char *verb, const char *session_path, const cJSON *facts);
/* The same in steps, so that the caller can do other things while it loads, and while it writes. */
struct change change_prepare(const char *verb, const char *session_path);
void change_tell(const struct change *change, const cJSON *facts);
/* Returns once the change is on disk. */
cJSON *change_hear(struct change *change);
/* Ends that recordctl, whether it has answered or was never told. It does nothing if there is none.
 */
void change_close(struct change *change);
/* recordctl event, with an option or NULL. Returns its exit status; it has explained any failure on
 * standard error. */
int record_event(const char *session_path, const char *action, const cJSON *facts,
    const char *option, bool quietly);
/* Removes path and all below it, whatever a guest did to the modes. Links are not followed. */
void remove_tree(const char *path);
