/* Running a tool and hearing what it says: the other side of lib/attended.h. */
#pragma once

#include "lib/json.h"
#include "lib/process.h"

struct tool {
	const char *name;
	struct child child;
	int channel, signals, session;
	int64_t started, deadline;
	bool overran, killed;
	struct buffer unread;

	/* What it has said so far. reply is its result, or its error. */
	cJSON *request, *intent, *done, *reply;
};

/*
 * The tool's standard output and descriptor 3 both lead to us. An understudy is forked now, since a
 * confined recorder cannot start a program, but is run only by tool_cue().
 */
struct tool tool_start(struct command command, bool understudy);
void tool_cue(struct tool *tool);
/* Listens until the tool states a request or an intent (true), or has no more to say. */
bool tool_listen(struct tool *tool);
/* Answers its request. From now on its time runs, and our signals are passed on. */
void tool_give_turn(struct tool *tool, const cJSON *turn);
/* Lets the tool act on its intent. */
void tool_acknowledge(const struct tool *tool);
/* Reaps the tool. Returns its exit status, after which reply is never NULL. */
int tool_finish(struct tool *tool);
/* Kills and reaps one that has done nothing, if it was started. */
void tool_dismiss(struct tool *tool);
