/* The session's VNC service, and a relay if it is to be on a port. There is one view at a time. */
#pragma once

#include <stdnoreturn.h>

#include "cli/session.h"
#include "lib/base/options.h"

struct live_view {
	const struct session *session;
	const char *place; /* the service's folder, by a path of the host */
	int folder, screen;
	int port, listener; /* -1 unless it is to be on a port */
	int scribe;	    /* if above 0, a socket to the scribe, who sees each input first */
	cJSON *programs; /* the digest of each that the start left unhashed, once it is prepared */
};

/* Reads --port and --screen-number. Dies unless the session is running, and can have a view. */
struct live_view live_view_find(const struct arguments *arguments, const struct session *session);
/* Returns once any view has ended, and its viewers with it. */
void live_view_take_down(const struct session *session);
/* Hashes its programs, ends any earlier view, takes the port, and describes the view in result. */
void live_view_prepare(struct live_view *view, cJSON *result);
/* Adds how to connect to result. Only an interactive view takes a viewer's input. */
bool live_view_open(const struct live_view *view, bool interactive, cJSON *result);
/* For one that did not open. */
noreturn void live_view_fail(void);
