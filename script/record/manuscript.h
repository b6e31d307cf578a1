/* The script that is being recorded. Each line is in the file as soon as it is known. */
#pragma once

#include <stdint.h>

#include "lib/base/options.h"

struct manuscript {
	const char *path;
	const char *pictures; /* their folder, relative to the script's */
	int file;
	int64_t lines, picture_count, secrets;
};

/* Dies if that would replace anything, or cannot be written. It makes no file yet. */
struct manuscript manuscript_plan(const char *path);
/* Makes the file. Its first line starts the program so, from wherever the script is played. */
void manuscript_begin(struct manuscript *manuscript, const struct arguments *start);
/* A line of our own. */
void manuscript_add(struct manuscript *manuscript, const char *const *words);
/*
 * The scribe talks to the X server, so it must not be able to make a script reach the host. picture
 * is the one file that its line may name, or NULL. This also says whether the line takes a secret.
 */
bool manuscript_permits(struct list words, const char *picture, bool *secret);
/* A line of the scribe's, with any picture. Dies if it is one that a scribe has no business giving.
 */
void manuscript_take(struct manuscript *manuscript, struct list words, const struct buffer *png);
