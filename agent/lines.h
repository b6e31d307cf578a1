/* Standard input as JSON values, one a line. */
#pragma once

#include "lib/base/json.h"

enum { INPUT_LINE_LIMIT = 16 << 20 };

/* Starts zeroed. */
struct lines {
	struct buffer unread;
	size_t searched;
	bool skipping; /* the rest of a line that is too long */
	bool ended;
};

struct line {
	cJSON *value;	     /* NULL if it has a problem */
	const char *problem; /* "the line ..." */
};

/* Reads once, which blocks unless there is something to read. */
void lines_fill(struct lines *lines);
/* The next line that has been read and is not blank. False if there is none yet. */
bool lines_take(struct lines *lines, struct line *line);
