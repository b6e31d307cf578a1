/*
 * Asking the two recorders of a traced session to catch up: see xwitness-trace(5). Each listens on
 * a socket among the session's locks. Without a trace there are none, and every call returns at
 * once.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum follower_name { FOLLOWS_SCREEN, FOLLOWS_INPUT, FOLLOWERS };

enum trace_request {
	TRACE_GLANCE, /* take in the screen; the observer is not asked */
	TRACE_LOOK,   /* take in all that has happened so far */
	TRACE_STORE,  /* the same, and have it on disk */
	TRACE_VOUCH,  /* a look; and input from that X client is ours, until the line closes */
	TRACE_END,    /* store what there is, and finish */
};

/* The answer has the same turn. Its number is the newest frame, or 0 from the observer. */
struct trace_question {
	int64_t request, number, turn;
};

enum { NO_FRAME = -1 };

struct trace_line {
	int sockets[FOLLOWERS]; /* -1 where nobody listens */
	int64_t turn, deadline; /* of the last question */
	enum trace_request request;
};

struct trace_answer {
	int64_t frame; /* that shows the screen as it is now; or NO_FRAME */
	bool observed; /* the observer is there, and has logged all that it saw */
};

/* Relative to the session directory. */
const char *trace_socket_name(enum follower_name follower);
/* A path for it that fits a socket's address, however deep the open session folder is. */
char *trace_socket_path(int folder, enum follower_name follower);

/* Call it before confinement. */
struct trace_line trace_line_open(int folder);
void trace_line_close(struct trace_line *line);
/* The caller can work between the two. */
void trace_line_tell(struct trace_line *line, enum trace_request request, int64_t number);
/* Waits a few seconds at most, since the guest may have grabbed the server. */
struct trace_answer trace_line_hear(struct trace_line *line);
/* Opens a line, asks, and closes it. */
struct trace_answer trace_ask_once(int folder, enum trace_request request);
