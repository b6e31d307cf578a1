/*
 * Starting a tool for recordctl(1) to record. Usually recordctl does that itself. A caller that is
 * about to become recordctl can do it first, so that the two programs load side by side.
 */
#pragma once

#include "lib/base/resident.h"

/* The tool's descriptors, besides TOOL_OUTPUT. A recorder that adopts it has its own ends
 * there. */
enum { TOOL_CHANNEL = 3, TOOL_TURN = 5 };

struct launched {
	struct child child;
	int channel;
	struct resident *resident; /* if it is one */
};

/* Its standard output leads to channel too. An undoer does nothing until a byte comes on that.
 */
struct launched tool_launch(struct command command, bool undoer);
/* The same through a tool that is loaded already. The channel is -1 if it was not taken. */
struct launched tool_order(struct resident *resident, struct command command);
/* A private file in memory, for a tool to write a picture to. */
int tool_picture_file(void);
