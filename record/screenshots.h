/*
 * Committing a picture and its sidecar. Both are written under pending names; the log line that
 * holds their digests makes them count; then the picture is renamed, and last the sidecar.
 * The caller holds the turn throughout.
 */
#pragma once

#include "record/action-log.h"

#define PENDING_PICTURE ".pending.png"
#define PENDING_SIDECAR ".pending.json"

/* Finishes or undoes a commit that a crash interrupted. Needs the store's lock. */
void screenshots_recover(const struct store *store, const struct action_log *log);
/* The number for the next picture, going by the files alone. */
int64_t screenshots_next_number(const struct store *store);

struct pending {
	int picture; /* -1 if it is not to be kept at all */
	int sidecar;
};

/* Makes the empty files. That is slow enough to be worth doing while the picture is taken. */
struct pending screenshot_prepare(const struct store *store, const cJSON *record);
/* For when no picture has come. */
void screenshot_cancel(const struct store *store, struct pending pending);
/* Begins to write the picture. */
void screenshot_begin(
    const struct store *store, struct pending pending, const struct buffer *picture);
/*
 * Appends entry, which holds the tool's result, and commits the pair. Needs the store's lock.
 * Returns their name relative to the session directory, without an extension.
 */
char *screenshot_commit(const struct store *store, struct action_log *log, const cJSON *record,
    const char *label, cJSON *entry, struct pending pending);
