/*
 * Under run, /tmp and home are the sandbox's own and end with it. A file that the caller named
 * there, as in "import /tmp/shot.png", would be lost without a word.
 */
#pragma once

#include "cli/session.h"

struct strays {
	struct list places;
	int folders[2];
};

/* Before the program runs: keeps those file systems, so that they can be looked at afterwards. */
struct strays strays_hold(const struct session *session, const struct configuration *configuration);
/* Copies each such file into the session's runtime, and says so. Returns whether there was one. */
bool strays_rescue(
    struct strays strays, const struct session *session, const struct configuration *configuration);
