/*
 * Starting a tool for recordctl(1) to attend. Usually recordctl does that itself. A caller that is
 * about to become recordctl can do it first, so that the two programs load side by side.
 */
#pragma once

#include "lib/base/process.h"

/* The tool's descriptors, besides ATTENDED_OUTPUT. A recorder that adopts it has its own ends
 * there. */
enum { TOOL_CHANNEL = 3, TOOL_TURN = 5 };

struct launched {
	struct child child;
	int channel;
};

/* Its standard output leads to channel too. An understudy does nothing until a byte comes on that.
 */
struct launched tool_launch(struct command command, bool understudy);
/* A private file in memory, for a tool to write a picture to. */
int tool_picture_file(void);
