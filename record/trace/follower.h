/* What the recorders of the screen and of input share: a tool to ask, and commands that ask them.
 */
#pragma once

#include "lib/session/trace-line.h"
#include "record/action-log.h"

struct follower {
	const struct store *store;
	const cJSON *record;
	int64_t generation, began; /* the latter by clock_now() */
	struct action_log index;
	int tool, door, signals;
	struct buffer unread;
	bool changed;  /* the tool has said that there is news */
	bool stopping; /* a signal has come */
	cJSON *error;  /* with which the tool ended, if it said */
	int *askers;
	size_t asker_count;
	/* If set, it is called once that time has come, during any wait. */
	void (*chore)(void *context);
	void *context;
	int64_t chore_at;
};

enum news_kind { NEWS_NONE, NEWS_QUESTION, NEWS_HANGUP, NEWS_OVER };

struct news {
	enum news_kind kind;
	int asker;
	struct trace_question question;
};

/* Starts the tool, listens, and confines us. False if the tool did not become ready. */
bool follower_begin(struct follower *follower, const struct store *store, enum follower_name name,
    const char *const *tool);
/* Tells whoever listens on that descriptor, unless it is -1, that we are following. */
void follower_announce(int descriptor);
/* NEWS_NONE at the deadline, or when changed is set; NEWS_OVER for a signal or the tool's end. */
struct news follower_await(struct follower *follower, int64_t deadline);
/* False if the asker has given up. */
bool follower_answer(struct news news, int64_t number);

/* Each gives NULL or false if the tool has ended, or a signal has come. */
cJSON *follower_ask(struct follower *follower, const char *question);
cJSON *follower_hear(struct follower *follower);
bool follower_read(struct follower *follower, size_t length, struct buffer *out);

/* The generation's controls as they are now, for the caller to delete; or NULL. */
cJSON *follower_controls(const struct follower *follower);
/* Appends the line to the trace's index, and deletes it. The caller holds the store's lock. */
void follower_write(struct follower *follower, cJSON *line);
/* The start of a line, with the milliseconds since the generation began. */
cJSON *follower_line(const struct follower *follower, const char *action);

/* screen.c and observer.c: the two services. Each returns its exit status. */
int follow_screen(const struct store *store, const char *const *tool, int ready);
int follow_input(const struct store *store, const char *const *tool, int ready);
