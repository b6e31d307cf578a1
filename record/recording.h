/* What recording input and recording an observation have in common. */
#pragma once

#include "lib/session/trace-line.h"
#include "record/action-log.h"
#include "record/tool.h"

struct recording {
	const struct store *store;
	cJSON *record;
	struct action_log log;
	int turn;
};

/* There is one of each, and the exit handler needs them. */
extern struct tool the_tool, the_undoer;

/* Call it before confinement, for the next three. */
void recording_join_trace(const struct store *store);
/* Asks any trace to catch up. With TRACE_VOUCH, client is the X client whose input will be ours. */
void recording_begin_look(enum trace_request request, int64_t client);
/* The frame that showed the screen then, or NO_FRAME. Hold no lock on the store. */
int64_t recording_finish_look(void);
/* Both at once. */
int64_t recording_look(enum trace_request request);
void add_frame(cJSON *entry, const char *key, int64_t frame);

/* The tool shares the lock that this returns, so that the turn lasts as long as either of us does.
 */
int recording_share_turn(const struct store *store, struct command *command);
/* Where the tool is to write its picture. */
int recording_share_picture(struct command *command);
/* Starts the tool and confines us. False if it has ended without a request, as on bad usage. */
bool recording_begin(
    const struct store *store, const struct command *command, const struct command *undoer);
/* For that case. Returns its status. */
int pass_on_reply(bool as_output);
/* On standard output, or else to any caller that listens for a report. */
void print_reply(bool as_output);

/* Dies unless a generation is open. */
struct recording recording_open(const struct store *store);
/* The same, after waiting for the command before this one, and clearing up after it if it died. */
struct recording recording_take_turn(
    const struct store *store, int turn, int64_t patience, bool for_input);
/* Takes the store's lock, and catches up with other writers. */
void recording_lock_log(struct recording *recording);
/* A copy of the entry, without any text from the screen that must not be kept. */
cJSON *recording_discreet(const struct recording *recording, const cJSON *entry);
void recording_append(struct recording *recording, const cJSON *entry);
/* Dies, and logs nothing, while a person has control. */
void recording_refuse_if_taken_over(const struct recording *recording);

/* An entry for the tool's request. described is anything that may name its target. */
cJSON *request_entry(const char *phase, const struct tool *tool, const cJSON *described);
void add_ending(cJSON *entry, const struct tool *tool, int status);
