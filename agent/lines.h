/* Standard input, a line at a time. */
#pragma once

#include "lib/base/json.h"

enum { INPUT_LINE_LIMIT = 16 << 20 };
#define LINE_TOO_LONG "the line is longer than the limit of 16 MiB"

/* Starts zeroed. */
struct lines {
	struct buffer unread;
	size_t searched;
	bool skipping; /* the middle of a line that is too long */
	bool ended;
};

struct line {
	struct buffer text; /* without a byte-order mark */
	bool too_long;	    /* text then has only its beginning and its end */
};

/* Reads once, which blocks unless there is something to read. */
void lines_fill(struct lines *lines);
/* The next line that has been read and is not blank. False if there is none yet. */
bool lines_take(struct lines *lines, struct line *line);
