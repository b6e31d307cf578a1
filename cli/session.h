/* Finding a session, and what state it is truly in. */
#pragma once

#include <sys/types.h>

#include "lib/base/json.h"
#include "lib/session/configuration.h"
#include "lib/session/session-folder.h"

/* What the keeper may need beyond the guest's time, to force it and write the record. */
enum { KEEPER_GRACE_MS = 15000 };

struct session {
	const char *name, *path;
	bool named;    /* by the caller, not by default */
	int folder;    /* -1 if there is no such session */
	cJSON *record; /* NULL if it has never been started */
	pid_t keeper;  /* 0 if there is none */
	int keeper_pidfd;
	int idle_line; /* if above 0, one to guest-init that serves every action */
	bool doomed;   /* it is about to be deleted, so nothing need be written in it */
};

/* name may be NULL, for the default. Checks the name; opens nothing. */
struct session session_named(const char *name);
/* Opens and reads it. A generation whose keeper has vanished is recorded as ended first. */
void session_look(struct session *session);
/* The same, but an unreadable record counts as none: it must not keep a session alive. */
void session_glance(struct session *session);
/* For going through many. False if it is damaged, or, with no folder, no session of this user's. */
bool session_look_if_ours(struct session *session);
void session_close(struct session *session);
/* As session_look(), and dies if there is no such session. */
void session_require(struct session *session);
/* What its input depends on just now. */
cJSON *session_controls(const struct session *session);
/* Dies while a person has control of it. */
void session_refuse_if_taken_over(const struct session *session);
/* Opens a folder in it. */
int session_open_folder(const struct session *session, const char *name);
/* Ends the generation with these facts once its processes are gone, unless it has ended. */
void session_settle(struct session *session, const cJSON *facts);
/* A pidfd through which to join its namespaces. Dies unless it is running. */
int session_namespaces(const struct session *session);
/* The same, but -1 unless it is running. */
int session_try_namespaces(const struct session *session);
/* Its root folder as the tools see it, by a path of the host. Check session_namespaces() after use.
 */
char *session_root(const struct session *session);
/* For one that is ending: waits until its keeper has gone, and reads the final record. */
void session_await_end(struct session *session);
/* The pid namespace that ends with it. */
int session_pid_namespace(const struct session *session);
/* A pidfd of the recorder whose tool may be sending input; or -1. */
int session_actor(const struct session *session);
/* Has recordctl delete the pictures that have expired, if there are any. */
void session_prune_if_due(const struct session *session);
/* Deletes a session that has no keeper. */
void session_discard(struct session *session);
