/* How the keeper and the other commands meet: two locks, and the status that all of them print. */
#pragma once

#include "lib/base/json.h"

/* A POSIX lock, so that its holder can be named: the keeper, for as long as it lives. */
#define KEEPER_LOCK "keeper"
/* A flock that the keeper's whole tree inherits, so that it is free only when all have gone. */
#define TREE_LOCK "tree"

/* Where the session's programs and cookie are, for a tool that has joined its namespaces. */
#define SCRATCH "/tmp/xwitness"
#define SCRATCH_PROGRAMS SCRATCH "/programs"
#define SCRATCH_BUS SCRATCH "/bus"
#define SCRATCH_VNC SCRATCH "/vnc"
#define SCRATCH_COOKIE SCRATCH "/Xauthority"
#define SCRATCH_GUEST_COOKIE SCRATCH "/guest-cookie"
/* The keeper's socket, for requests to run a program in the guest's sandbox. */
#define SCRATCH_SPAWN SCRATCH "/spawn"
#define JOINED_ENVIRONMENT "DISPLAY=:0", "XAUTHORITY=" SCRATCH_COOKIE, "PATH=" SCRATCH_PROGRAMS

enum { FORWARD_LIMIT = 16 };

/* What the keeper says of how a generation ended. */
#define ENDING_FIELDS                                                                              \
	"ended_by", "exit", "forced_stop", "state_may_be_incomplete", "failure", "limits_hit",     \
	    DIALOGUE_FIELDS
#define DIALOGUE_FIELDS                                                                            \
	"shutdown_prompt_observed", "shutdown_confirmation_sent",                                  \
	    "shutdown_confirmation_accepted", "shutdown_cleanup_progress_observed",                \
	    "forced_after_confirmed_shutdown_stall", "orderly_shutdown", "guest_memory_discarded"

/* record is NULL for a session that has never been started. */
cJSON *session_summary(const char *path, const cJSON *record);
/* --define-kind options for the window kinds of a configuration. */
void add_kind_options(struct list *words, const cJSON *configuration);
/* Under root's run, the server must be root too, to attach the memory that the guest shares. */
bool server_stays_root(const cJSON *configuration);
