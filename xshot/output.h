/* Where a picture goes. A file is written under a temporary name, so a failure spares the old one.
 */
#pragma once

#include "lib/confine.h"
#include "lib/json.h"

struct output {
	int descriptor;
	const char *path;	  /* NULL unless a file is to be replaced */
	struct confinement needs; /* to put it in place */
};

/* - is standard output. Dies if it cannot be written. There is at most one a process. */
struct output output_open(const char *path);
/* Writes it all, and puts any path in result. */
void output_finish(struct output output, const struct buffer *bytes, cJSON *result);
