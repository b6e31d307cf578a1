/* The life of a run record. Those that return nothing print the record. */
#pragma once

#include "lib/base/process.h"
#include "record/store.h"

/* Ends the last generation if nobody did, checks it, and opens the next with these facts. */
void generation_begin(const struct store *store, const cJSON *facts);
/* Sets the facts, and adds each field of notes (or NULL) to the provenance, in one write. */
void generation_amend(const struct store *store, const cJSON *facts, const cJSON *notes);
/*
 * Runs a program and keeps what it prints, as provenance or as the failure. Returns its status.
 * With no command, it keeps standard input.
 */
int generation_note(const struct store *store, const char *key, struct command *command);
/* For a service's supervisor: keeps the evidence in that log, and an exit record tied to it. */
int generation_exited(
    const struct store *store, const char *key, int code, int signal, const char *evidence);
/* Seals the log and freezes the record. Without a status among the facts, it counts as lost. */
void generation_end(const struct store *store, const cJSON *facts);
/* Adds how a script went to a record whose log closed before the script had ended. */
void generation_conclude(const struct store *store, cJSON *facts);
