/* The session directory, as both its writer and its readers know it: see xwitness-record(5). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/json.h"

#define SESSION_MARKER ".xwitness-session"
#define SESSION_RECORD "run.json"
#define SESSION_RUNS "runs"
#define SESSION_ACTIONS "actions"
#define SESSION_SCREENSHOTS "screenshots"
#define SESSION_LOGS "logs"
#define SESSION_RUNTIME "runtime"
#define SESSION_SET_ASIDE "set-aside"
/* With a number: files that keep room for the closing records. */
#define SESSION_RESERVE ".reserve-"
#define SESSION_LOCKS "locks"
#define SESSION_NEXT_EXPIRY "next-expiry"
#define SESSION_CONTROLS "controls.json"
/* A POSIX lock, so that its holder can be named: the keeper, for as long as it lives. */
#define KEEPER_LOCK "keeper"
/* A flock that the keeper's whole tree inherits, so that it is free only when all have gone. */
#define TREE_LOCK "tree"
/* A flock, held by whoever sends input or captures. */
#define TURN_LOCK "turn"
/* A POSIX lock, so that its holder can be named: the recorder whose tool may be sending input. */
#define ACTOR_LOCK "actor"
/* What that holder is sent when the controls have changed. */
#define CONTROLS_SIGNAL SIGUSR1

/* An exported session is a bag, which has the first of these; the session is in the second. */
#define BAG_DECLARATION "bagit.txt"
#define BAG_PAYLOAD "data"
/* With a number, it stands there for each folder of the host. */
#define HOST_FOLDER "/host-"
#define BAG_TAG_MANIFEST "tagmanifest-sha256.txt"
#define BAG_SIGNATURE BAG_TAG_MANIFEST ".sig"

enum { RECORD_SCHEMA = 1, RECORD_LIMIT = 16 << 20 };

/* Whether the open folder holds our marker. */
bool session_folder_is_marked(int folder);
/* -1 if nothing is at path. Dies if something is that is not a marked folder of this user's. */
int session_folder_open(const char *path);
/* The same, but makes the folder if nothing is there. It appears complete or not at all. */
int session_folder_create(const char *path);
/* Opens, or makes, one of the empty files that exist to be locked. -1 and errno on failure. */
int session_folder_lock_file(int folder, const char *name);

/* Whether its disk lacks the room to begin or end a generation. */
bool session_folder_is_full(int folder);

/* The contents of run.json; NULL before the first generation. Dies if it is unusable. */
cJSON *session_folder_record(int folder);
/* Whether that call would return. */
bool session_folder_is_readable(int folder);
/* When the next picture expires, or NULL. Kept apart so that every command can look cheaply. */
char *session_folder_next_expiry(int folder);
bool session_folder_prune_is_due(int folder);
/* What that generation's input depends on: held, paused, actions, pending, takeover, help. */
cJSON *session_folder_controls(int folder, int64_t generation);
/* The error for anyone who would look or act while a person has control; otherwise NULL. */
cJSON *controls_takeover_refusal(const cJSON *controls);
/* Whether a run record has its final form. */
bool record_has_ended(const cJSON *record);
/* The folder of all sessions, absolute. With create it is made if need be, and is then free of
 * links. */
const char *state_root(bool create);
/* A session's name that no other has: "run-2026-01-31-0a1b2c3d". */
char *session_unique_name(const char *prefix);
/* "generation-0001" */
char *generation_name(int64_t generation);
