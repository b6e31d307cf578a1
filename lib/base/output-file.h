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

/* Whether nothing would be lost: no file is there, or an empty one, or one that begins with mark
 * nearby. */
bool output_may_replace(const char *path, const char *mark);
/* - is standard output. Dies if it cannot be written. The umask gives its mode. Call it once. */
struct output output_open(const char *path);
/* Writes it all, and puts any path in result, unless that is NULL. */
void output_finish(struct output output, const struct buffer *bytes, cJSON *result);
/* Both at once, and as often as need be. */
void output_publish(const char *path, const struct buffer *bytes);
