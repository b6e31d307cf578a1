/* What recording input and recording an observation have in common. */
#pragma once

#include "record/action-log.h"
#include "record/tool.h"

struct attendance {
	const struct store *store;
	cJSON *record;
	struct action_log log;
	int turn;
};

/* There is one of each, and the exit handler needs them. */
extern struct tool the_tool, the_understudy;

/* The tool shares the lock that this returns, so that the turn lasts as long as either of us does.
 */
int attendance_share_turn(const struct store *store, struct command *command);
/* Where the tool is to write its picture. */
int attendance_share_picture(struct command *command);
/* Starts the tool and confines us. False if it has ended without a request, as on bad usage. */
bool attendance_begin(
    const struct store *store, const struct command *command, const struct command *understudy);
/* For that case. Returns its status. */
int pass_on_reply(bool printed);

/* Dies unless a generation is open. */
struct attendance attendance_open(const struct store *store);
/* The same, after waiting for the command before this one, and clearing up after it if it died. */
struct attendance attendance_take_turn(
    const struct store *store, int turn, int64_t patience, bool for_input);
/* Takes the store's lock, and catches up with other writers. */
void attendance_lock_log(struct attendance *attendance);
void attendance_append(struct attendance *attendance, const cJSON *entry);

/* An entry for the tool's request. described is anything that may name its target. */
cJSON *request_entry(const char *phase, const struct tool *tool, const cJSON *described);
void add_ending(cJSON *entry, const struct tool *tool, int status);
