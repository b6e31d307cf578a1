/*
 * How a session was asked to be: its profile, flags and defaults. xwitness makes it, the keeper
 * acts on it, and the run record keeps it. Each member has the name of its key there.
 */
#pragma once

#include "lib/base/json.h"
#include "lib/session/limits.h"

enum { UNSET = -1, FORWARD_LIMIT = 16, SCREEN_LIMIT = 8 };

/* A number that is absent is UNSET. A part that is JSON has the shape in xwitness-profile(5). */
struct configuration {
	cJSON *profile, *asked;
	const char *description, *seal;

	/* What runs. */
	struct list program;
	const char *program_path, *program_link;
	bool foreground, fresh;
	cJSON *inputs, *put, *files, *preload;
	cJSON *from; /* the session, generation and path of the one whose runtime is copied */
	cJSON *also; /* further programs, each with its path */

	/* Its sandbox. user is UID:GID for root's sessions, and NULL for anyone else's. */
	const char *user, *user_name, *hostname, *home, *directory;
	bool keep_root, shares_caller, shared_memory, untrusted;
	struct list read_only, read_write, program_folders, passed_environment;
	cJSON *environment, *etc, *forward, *network;
	struct list allow_hosts;
	int64_t proxy_port; /* of the guest's loopback, where those are reached */
	int64_t umask, limits[LIMITS];

	/* Its display, and the services beside that. */
	struct list screens, absent_extensions;
	int64_t dpi;
	cJSON *modifier_map, *keymap, *time_service;
	bool gl, wm, a11y, ocr, vnc, trace, host_provenance;

	/* Its start and end. */
	cJSON *ready, *shutdown;
	int64_t start_timeout_ms, stop_timeout_ms;
	bool stops_by_interrupt; /* it is asked to end with SIGINT, and not SIGTERM */

	/* Input and pictures. */
	cJSON *window_kinds, *key_aliases, *require_nodes, *anchor, *sensitive;
	int64_t key_delay_ms, hold_ms, buttons, retention_ms;
	bool us_keys, xdotool_keys, always_busy, raise_first, at_once;

	/* The operator's controls. */
	int64_t max_actions, max_seconds_ms;
	bool confirm;
};

/* Borrows from object, which may be NULL. Keys that this release does not know are passed over. */
NEVER_NULL struct configuration *configuration_decode(const cJSON *object);
NEVER_NULL cJSON *configuration_encode(const struct configuration *configuration);
/* Whether the struct has a member for that key. */
bool configuration_has_key(const char *key);
/* That of a run record, which may be NULL. */
NEVER_NULL struct configuration *configuration_of(const cJSON *record);

/* --define-kind options for its window kinds. */
void add_kind_options(struct list *words, const struct configuration *configuration);
/* Under root's run, the server must be root too, to attach the memory that the guest shares. */
bool server_stays_root(const struct configuration *configuration);
/* The host's paths that the guest is shown, besides its program. */
struct list configured_paths(const struct configuration *configuration);
