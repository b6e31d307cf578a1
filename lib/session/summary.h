/* The status that start, status and stop all print. */
#pragma once

#include "lib/base/json.h"

/* What the keeper says of how a generation ended. */
#define ENDING_FIELDS                                                                              \
	"ended_by", "exit", "forced_stop", "state_may_be_incomplete", "failure", "limits_hit",     \
	    DIALOGUE_FIELDS
#define DIALOGUE_FIELDS                                                                            \
	"shutdown_prompt_observed", "shutdown_confirmation_sent",                                  \
	    "shutdown_confirmation_accepted", "shutdown_cleanup_progress_observed",                \
	    "forced_after_confirmed_shutdown_stall", "orderly_shutdown", "guest_memory_discarded"

/* record is NULL for a session that has never been started. */
cJSON *session_summary(const char *path, const cJSON *record);
