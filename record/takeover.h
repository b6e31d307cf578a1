/* A person in the agent's place. The state is in SESSION_CONTROLS; each verb prints its result. */
#pragma once

#include "record/action-log.h"

/* Shuts everyone else out. facts has the "titles" that the windows have before any secret. */
void takeover_begin(const struct store *store, const cJSON *facts);
/* Logs how long it lasted, and lets the others in again. It also answers a request for help. */
void takeover_end(const struct store *store);
/* The agent asks for a person. facts has its "message". */
void takeover_request(const struct store *store, const cJSON *facts);
/* For a log that is about to be sealed. The caller holds the store's lock. */
void takeover_close(const struct store *store, struct action_log *log);
