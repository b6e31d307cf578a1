/* A file that the user names. It is written under a temporary name, so a failure spares the old
 * one. */
#pragma once

#include "lib/base/confine.h"
#include "lib/base/json.h"

struct output {
	int descriptor;
	const char *path;	  /* NULL unless a file is to be replaced */
	struct confinement needs; /* to put it in place */
};

/* - is standard output. Dies if it cannot be written. There is at most one at a time. */
struct output output_open(const char *path);
/* Writes it all, with mode 0600, and puts any path in result, unless that is NULL. */
void output_finish(struct output output, const struct buffer *bytes, cJSON *result);
/* Both at once, for a file that is not private: the umask decides. */
void output_publish(const char *path, const struct buffer *bytes);
