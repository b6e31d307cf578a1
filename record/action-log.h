/* Writing a generation's chained log. The caller holds the store's lock for every call. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "lib/base/digest.h"
#include "record/store.h"

/* A line holds at most 1 MiB of typed text, which escapes can make six times as long. */
enum { LINE_LIMIT = 8 << 20 };

struct action_log {
	int descriptor;
	int64_t generation;
	/* As of the last action_log_refresh() or append: */
	off_t size;
	int64_t count;	    /* -1 if the last line is damaged */
	struct digest head; /* empty if there are no lines */
};

/* Makes an empty log, unless there is one. */
void action_log_create(const struct store *store, int64_t generation);
/* descriptor is -1, with errno, on failure. */
struct action_log action_log_open(const struct store *store, int64_t generation);
bool action_log_is_sealed(const struct action_log *log);
/* From now on nothing can be appended. */
void action_log_seal(const struct action_log *log);

/* Catches up with other writers. Drops a last line that a crash cut short, and logs that. */
void action_log_refresh(struct action_log *log);
/* {"count": N, "head": DIGEST or null} */
cJSON *action_log_position(const struct action_log *log);
/* Puts the chain's fields before those of entry, and returns once the line is on disk. */
void action_log_append(struct action_log *log, const cJSON *entry);
/* The newest line that holds this text, parsed; or NULL. Costs as much as what follows it. */
cJSON *action_log_find(const struct action_log *log, const char *text);

/* The start of an entry. */
cJSON *log_entry(const char *phase, const char *action, const cJSON *target);
/* The outcome that answers an intent. */
cJSON *log_outcome(const cJSON *intent, const char *outcome);
/* Gives an intent whose recorder died its outcome. The caller holds the turn. It looks no further
 * back than that many lines. */
void action_log_close_abandoned(struct action_log *log, int64_t lines);

/* Reads the next line, with any newline. False at the end. A line past LINE_LIMIT is split. */
bool read_log_line(FILE *stream, struct buffer *line);
