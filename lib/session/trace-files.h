/* A generation's trace on disk, as its writer and its readers know it: see xwitness-trace(5). */
#pragma once

#include <stdio.h>

#include "lib/base/json.h"

#define SESSION_TRACE "trace"
/* The action under which the log has input that no intent accounts for. */
#define UNACCOUNTED_INPUT "unaccounted-input"
#define INPUT_KINDS                                                                                \
	"key_presses", "key_releases", "button_presses", "button_releases", "motions", "sent_events"

/* Names relative to the session directory. */
char *trace_folder_name(int64_t generation);
char *trace_index_name(int64_t generation);
char *trace_reel_name(int64_t generation, int64_t reel);
char *trace_tombstone_name(int64_t generation, int64_t reel);

/* NULL if that generation has no trace. */
FILE *trace_index_open(int folder, int64_t generation);
/* The next line that is a whole object, for the caller to delete; NULL at the end, or for NULL. */
cJSON *trace_index_next(FILE *index);
bool trace_line_is(const cJSON *line, const char *action);

enum batch_state { BATCH_INTACT, BATCH_WITHHELD, BATCH_MISSING, BATCH_CHANGED };

/* Fills bytes with the PNGs of a "frames" line, one after another, if they are as it says. */
enum batch_state trace_read_batch(
    int folder, int64_t generation, const cJSON *line, struct buffer *bytes);
