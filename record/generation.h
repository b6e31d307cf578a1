/* The life of a run record. Each prints the record, except generation_note(). */
#pragma once

#include "lib/process.h"
#include "record/store.h"

/* Ends the last generation if nobody did, checks it, and opens the next with these facts. */
void generation_begin(const struct store *store, const cJSON *facts);
void generation_set(const struct store *store, const cJSON *facts);
/* Runs a program and keeps what it prints, as provenance or as the failure. Returns its status. */
int generation_note(const struct store *store, const char *key, struct command *command);
/* Seals the log and freezes the record. Without a status among the facts, it counts as lost. */
void generation_end(const struct store *store, const cJSON *facts);
