/* The keeper sees one generation through, from outside its namespaces. */
#pragma once

#include "launch/keeper/ending.h"
#include "lib/base/json.h"
#include "lib/base/process.h"
#include "lib/session/configuration.h"
#include "lib/session/log-watch.h"
#include "lib/session/records.h"

/* The ids of our watches on the guest's log. The markers of readiness take the rest. */
enum { WATCH_PROMPT, WATCH_PROGRESS, WATCH_PROGRESS_AFTER_ANSWER, WATCH_FIRST_MARKER };

/* The proxy's two logs: the hosts that were asked for, and its own messages. */
enum { PROXY_LOGS = 2 };

struct proxy {
	struct child sandbox; /* pid 0 unless it runs */
	int squid;	      /* a pidfd, or 0 */
	struct child loggers[PROXY_LOGS];
};

struct memo {
	int kept, lent; /* the file that lasts, and the X server's copy of it */
	struct buffer text;
};

/* Another of our programs, which has been started. */
struct helper {
	const char *name;
	struct child child;
	int output;
};

struct keeper {
	const char *path; /* of the session directory */
	const struct configuration *configuration;
	cJSON *programs; /* the manifest of those that are to run */
	struct helper hashing;
	const cJSON *prepared;	/* by stage-verify */
	const cJSON *earlier;	/* the last generation's record, or NULL */
	bool keeps_old_runtime; /* of a fresh start */
	struct list set_aside;
	cJSON *notes; /* parts of the provenance that are still to be stored */
	/* The recordctl that was last started ahead of its facts. Nobody waits for its end. */
	struct change change;
	bool change_is_unused;
	int folder, tree_lock, signals, notify, log;
	int64_t generation;

	struct child holder; /* session-ns; pid 0 until it runs */
	struct child
	    first; /* s6-svscan, which is not our own child; its pidfd is -1 until it runs */
	int scratch, sockets; /* the session's /tmp/xwitness and /tmp/.X11-unix, or -1 */
	int ended;	      /* the folder ENDED_FOLDER, or -1 */
	/* Our lines into the tree, or -1. */
	int control, guest_input, logger, time_service, network_report, server, socket_gate;
	int notices; /* readable when the server's socket, or a finish script's file, is made; or -1
		      */
	struct child maximizer; /* xmaximize; pid 0 unless it runs */
	int spawn;		/* where requests for guest-init come, or -1 */
	struct child relay;	/* port-relay; pid 0 unless it runs */
	struct proxy proxy;
	struct memo keymap, gl_formats;

	pid_t guest_init;
	bool socket_made, service_ended;
	bool guest_waiting, time_ready, time_served;
	bool armed[WATCH_LIMIT], seen[WATCH_LIMIT];
	int64_t kill_at; /* when the guest is to be killed, once it is known to have to end */
	struct ending ending;
};

/* events.c */

enum wake { WOKE_OTHER, WOKE_NEWS, WOKE_DEADLINE };

/* Waits for other (or -1), or for news, which it notes in the keeper before it returns. */
enum wake keeper_await(struct keeper *keeper, int other, int64_t deadline);
/* Whether anything noted so far means that the generation cannot go on. */
bool keeper_must_end(const struct keeper *keeper);
/* Both give false if the generation must end, or the deadline passes. */
bool keeper_await_descriptor(struct keeper *keeper, int other, int64_t deadline);
bool keeper_await_flag(struct keeper *keeper, const bool *flag, int64_t deadline);
/* Also false, with that failure, if the line is closed instead of being written to. */
bool keeper_await_line(struct keeper *keeper, int line, int64_t deadline, const char *failure);
/* The guest gets no longer than this from now. */
void keeper_limit_guest(struct keeper *keeper, int64_t milliseconds);
void keeper_tell_guest(const struct keeper *keeper, const char *word, int number);
/* Asks the logger for a text. armed[id] is set once all earlier output is behind it. */
void keeper_watch(const struct keeper *keeper, int id, const char *text);
/* Notes why the generation fails. */
void keeper_fail(struct keeper *keeper, const char *code, const char *message);

/* helpers.c: running our other programs. input, if not NULL, goes to standard input. */

struct helper keeper_launch(
    const struct keeper *keeper, struct command *command, const cJSON *input);
/* Returns its JSON. NULL if it fails, noting why, or if the generation must end meanwhile. */
cJSON *keeper_collect(struct keeper *keeper, struct helper helper, int64_t deadline);
/* Both at once. */
cJSON *keeper_run(
    struct keeper *keeper, struct command *command, const cJSON *input, int64_t deadline);
/* For when the generation is ending: only the deadline stops it, and a failure is just NULL. */
cJSON *keeper_run_last(
    struct keeper *keeper, struct command *command, const cJSON *input, int64_t deadline);
/* Kills and reaps a child that stays, if it runs. */
void keeper_dismiss(struct child *child);
/* A command that runs in the session's namespaces, as its X clients do. */
struct command keeper_joined(const struct keeper *keeper, const char *const *words);
/* Keeps facts for that part of the provenance. False if there are none, as after a failure. */
bool keeper_note(struct keeper *keeper, const char *key, cJSON *facts);
/* Starts the recordctl for a change that will soon be made. */
void keeper_expect_change(struct keeper *keeper, const char *verb);
cJSON *keeper_change_record(struct keeper *keeper, const char *verb, const cJSON *facts);
/* Has recordctl store all that has been kept, with or without those facts, in one write. */
cJSON *keeper_amend_record(struct keeper *keeper, cJSON *facts);
void keeper_store_notes(struct keeper *keeper);

/* hashing.c: the programs. They are hashed on those processors. */
void hashing_begin(struct keeper *keeper, const cpu_set_t *processors);
/* Waits for that, and puts them first among the prepared files. */
bool hashing_finish(struct keeper *keeper, int64_t deadline);
/* It checks every prepared file once *gate is closed. */
struct helper hashing_check(const struct keeper *keeper, int *gate);
/* If the configuration asks for it, notes the packages that they come from. */
bool hashing_describe_host(struct keeper *keeper);
cJSON *manifest_add_file(cJSON *files, const char *role, const char *name, const char *path);

/* screens.c */
void screens_make_files(int scratch, const struct configuration *configuration);
/* For the server's sandbox, and for the server. */
void screens_add_mounts(struct list *words, const struct configuration *configuration);
void screens_add_options(struct list *words, const struct configuration *configuration);

/* staging.c */
bool keeper_stage(struct keeper *keeper);
/* What has become of the files that the guest may change. NULL if there are none. */
cJSON *keeper_review(struct keeper *keeper);

/* set-aside.c. Where this start puts what it replaces. */
char *aside_folder(const struct keeper *keeper);
/* What the last start staged under that name; or NULL. */
const char *aside_earlier_digest(const struct keeper *keeper, const char *copy);
/* Both add to set_aside, and delete what is oldest there. */
void aside_keep_runtime(struct keeper *keeper, const char *old);
void aside_note_files(struct keeper *keeper);

/* services.c: what the service scripts are told. */
struct list service_environment(const struct keeper *keeper);
/* The host paths that the guest is given, and where session-ns binds each first. */
struct list guest_mounts(const struct configuration *configuration);
char *mount_source(size_t index);
/* Where the services find a host path that lies in one of those; or NULL. */
char *mounted_path(const struct configuration *configuration, const char *path);

/* environment.c: a file in memory, with a NUL after each variable. */
int guest_environment_file(const struct configuration *configuration);

/* Has the logger mask the values that were passed by name, should the guest print them. */
void guest_environment_mask(const struct keeper *keeper);

/* scratch.c: fills the session's /tmp/xwitness. */
void scratch_fill(struct keeper *keeper);
/* For the guest's sandbox: the paths that host-settings(8) shows. */
void scratch_put_settings(const struct keeper *keeper, const cJSON *settings);

/* memos.c: the options of the server's sandbox that put xkb-memo and gl-memo.so in it. */
void memos_add_options(struct list *words, const struct configuration *configuration);
void memos_lend(struct keeper *keeper, struct command *holder);
/* Once the server has started, and before the guest can have had any influence on it. */
void memos_take_back(struct keeper *keeper);

/* forward.c: port-relay, which is outside the tree since it needs the host's network. */
bool forward_start(struct keeper *keeper, int64_t deadline);

/* proxy.c: squid, which is outside the tree for the same reason. */
bool proxy_start(struct keeper *keeper, int64_t deadline);
void proxy_stop(struct keeper *keeper);

/* proxy-settings.c: files in memory, for squid and for proxy-sockets.so. */
int proxy_settings_file(const struct configuration *configuration);
int proxy_addresses_file(const struct configuration *configuration);

/* also.c: starts one of the profile's further programs in the guest's sandbox. */
bool also_start(struct keeper *keeper, const cJSON *further, int64_t deadline);

/* tree.c */
bool tree_start(struct keeper *keeper, int64_t deadline);
/* Returns when nothing is left. */
void tree_stop(struct keeper *keeper);

/* cleanup.c: after tree_stop(), sees whether the socket and the scratch files are gone. */
void cleanup_observe(struct keeper *keeper);

/* admission.c: what must be so before the guest runs. */
bool guest_admit(struct keeper *keeper, const cJSON *settings, int64_t deadline);

struct server_checks {
	struct helper guard, probe;
	int watching; /* xmaximize's line */
};

/* server.c: has the X server checked, once it accepts clients; and hears the verdict. */
struct server_checks server_begin_checks(struct keeper *keeper);
bool server_admit(struct keeper *keeper, struct server_checks checks, int64_t deadline);
/* Whether it still answers. */
bool server_answers(struct keeper *keeper);

/* gates.c: lets the guest run, and returns its window once every gate has passed; else NULL. */
cJSON *gates_pass(struct keeper *keeper, int64_t deadline);

/* shutdown.c: asks the guest to end, holds the profile's dialogue, and forces it in the end. */
void shut_guest_down(struct keeper *keeper);

/* In the scratch folder. A finish script leaves a file there with its service's name. */
#define ENDED_FOLDER "ended"

/* For the loggers to drain, and for the kernel to end what was killed. */
enum { TEARDOWN_MS = 3000 };
/* The descriptors that the tree inherits, as the service scripts know them. */
enum {
	FD_GATE = 3,
	FD_LOCK = 5,
	FD_CONTROL,
	FD_INPUT,
	FD_TIME,
	FD_LOGGER = 10,
	FD_NETWORK_REPORT,
	FD_ENVIRONMENT,
	FD_SERVER,
	/* 14 is xkb-memo's, and 16 is gl-memo.so's. */
	FD_SOCKET_GATE = 15
};
