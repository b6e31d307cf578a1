/* Running a tool and hearing what it says: the other side of lib/session/recorder.h. */
#pragma once

#include "lib/base/json.h"
#include "lib/session/tool-launch.h"

struct tool {
	const char *name;
	struct child child;
	struct resident *resident; /* if it outlasts this command */
	int channel, signals, session;
	int64_t started, deadline;
	bool overran, killed, went_ahead;
	bool succeeded; /* it has said so, and may not have gone yet */
	/* If set, it is asked at CONTROLS_SIGNAL and at review_at whether the tool is to be
	 * stopped. */
	bool (*must_stop)(void *context);
	void *context;
	int64_t review_at;
	struct buffer unread;

	/* What it has said so far. reply is its result, or its error. */
	cJSON *request, *intent, *done, *reply;
};

struct tool tool_follow(const struct command *command, struct launched launched);
/* An undoer is forked early, since a confined recorder cannot start a program. This runs it. */
void tool_cue(struct tool *tool);
/* Listens until the tool states a request or an intent (true), or has no more to say. */
bool tool_listen(struct tool *tool);
/* Answers its request. From now on its time runs, and our signals are passed on. */
void tool_give_turn(struct tool *tool, const cJSON *turn);
/* While it waits for that answer: until CONTROLS_SIGNAL or the deadline. False if it, or we, must
 * end. */
bool tool_await_news(const struct tool *tool, int64_t deadline);
/* Lets the tool act on its intent. Its time starts anew. */
void tool_acknowledge(struct tool *tool);
/* Returns its exit status, after which reply is never NULL. It is reaped unless it has succeeded.
 */
int tool_finish(struct tool *tool);
/* Tells an undoer that it will not be needed, without waiting for it to go. */
void tool_cancel(const struct tool *tool);
/* Kills and reaps one that has nothing more to do, if it was started. */
void tool_dismiss(struct tool *tool);
