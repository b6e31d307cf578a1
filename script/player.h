/* Running a checked script in a session of its own, which is always stopped, or attached. */
#pragma once

#include "script/script.h"

struct performance {
	cJSON *result;
	cJSON *error;		   /* NULL if it passed */
	const struct step *failed; /* or NULL */
	int status;
};

/* session is NULL for a new name. activity names the last entry of its log. */
struct performance perform(
    const struct script *script, const char *session, bool updating, const char *activity);
/* For an attached script. Its lines are the operator's, and the session goes on afterwards. */
struct performance perform_attached(const struct script *script, bool updating);
/* The session that the caller has named, by flag or variable; or NULL. */
const char *named_session(const struct arguments *arguments);
