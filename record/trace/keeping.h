/* A trace's files over their life: made, mended, sealed and expired. All need the store's lock. */
#pragma once

#include "record/action-log.h"

/* In controls.json, once input has been a secret. The screen might repeat it from then on. */
#define SECRET_GIVEN "secret_given"

struct trace_extent {
	int64_t last_reel, bytes;
};

/* Opens the index for appending, and makes it if need be. It is a chain, like the action log. */
struct action_log trace_index_create(const struct store *store, int64_t generation);

/* Drops the bytes that a kill left outside the index, and says what there is. */
struct trace_extent trace_recover(const struct store *store, int64_t generation);
/* Returns the index's final count and head; NULL if the generation has no trace. */
cJSON *trace_seal(const struct store *store, int64_t generation);
/* Deletes the reels that have expired, and returns how many. It may bring *next forward. */
int64_t trace_prune(const struct store *store, const char *now, const char **next);
