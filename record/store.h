/* An open session directory: its locks and its run records. */
#pragma once

#include <stdint.h>

#include "lib/base/json.h"
#include "lib/session/session-folder.h"

/* Held by whoever has an intent open, who gives up the turn while a person decides. It is taken
 * first. */
#define INTENT_LOCK "intent"
/* Held, shared, by whoever waits. It is taken after TURN_LOCK. */
#define OBSERVER_LOCK "observers"

/* The key under which a run record has how its script went, if the log closed first. */
#define SCRIPT_ENDING "script_ending"

struct store {
	const char *path;
	int folder;
	bool observed; /* its observer of input has just answered, for a reader that asked */
};

/* For writing: the folder must be this user's. */
struct store store_open(const char *path);
/*
 * For reading, to which it confines us. A copy or a bag, owned by anyone, will do. With
 * catching_up, a running trace first stores all that it has.
 */
struct store store_open_copy(const char *path, bool catching_up);
/* The same, for a caller that confines itself. */
struct store store_find_copy(const char *path);
/* If it is a bag, it becomes the session in that. */
bool store_enter_bag(struct store *store);

/* Confines us to changing that folder, and to the further calls. */
void store_confine(const struct store *store, unsigned int calls);

/* Guards every change to a record. operation is LOCK_EX or LOCK_SH. Hold it briefly. */
void store_lock(const struct store *store, int operation);
void store_unlock(const struct store *store);
int store_open_lock(const struct store *store, const char *name);
/* Takes TURN_LOCK or OBSERVER_LOCK until exit or close. Returns -1 if the deadline passes. */
int store_take(const struct store *store, const char *name, int operation, int64_t deadline);

/* Opens a subfolder, making it if necessary. */
int store_subfolder(const struct store *store, const char *name);

/* Names relative to the session directory. */
char *run_record_name(int64_t generation);
char *action_log_name(int64_t generation);
char *log_folder_name(int64_t generation);

/* The highest generation under runs/, or 0. */
int64_t store_newest(const struct store *store);
/* NULL if the record is missing or is not a JSON object. */
cJSON *store_load(const struct store *store, int64_t generation);
/* The same, in today's form: schema 1 began with a script's ending in a file of its own. */
cJSON *store_load_whole(const struct store *store, int64_t generation);
/* The newest record. Dies if there is none. */
cJSON *store_current(const struct store *store);
/* Replaces the generation's record and run.json. A record that has ended is made read-only. */
void store_save(const struct store *store, const cJSON *record);

/* Takes room on the disk for a generation's closing records, and gives it back to write them. */
void store_make_reserve(const struct store *store);
void store_use_reserve(const struct store *store);
