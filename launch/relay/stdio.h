/*
 * Lending our standard descriptors to a sandbox. A terminal, and a pipe that is our input, go as
 * they are. Anything else goes through a pipe: a file's descriptor could be opened anew, for
 * writing.
 */
#pragma once

#include "launch/relay/flow.h"

struct stdio {
	int theirs[3];
	struct flow flows[3]; /* ended from the start where there is no pipe */
	/* The end of the output that went through us. */
	char recent[2 * FLOW_BLOCK];
	size_t recent_length;
};

void stdio_open(struct stdio *stdio);
/* Once theirs have been sent. */
void stdio_close_theirs(struct stdio *stdio);
/* watched holds flow_wish() of each flow, as poll() has left it. */
void stdio_move(struct stdio *stdio, const struct pollfd watched[3]);
/* Passes on what was written before now, and gives back the input that was not read, if it can. */
void stdio_finish(struct stdio *stdio);
