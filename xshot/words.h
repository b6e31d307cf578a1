/* Looking for a phrase among the texts that a screen shows. Pure. */
#pragma once

#include "lib/base/box.h"

/* A word that was read, or what a control says. */
struct piece {
	const char *text;
	struct box box;
	const cJSON *source;
};

/* In reading order. Starts zeroed. */
struct pieces {
	struct piece *items;
	size_t count;
};

struct finding {
	struct box box;	     /* around the pieces that hold the phrase */
	const cJSON *source; /* of the first of them */
	bool whole;	     /* they hold nothing else */
};

struct findings {
	struct finding *items;
	size_t count;
};

enum {
	/* It may be part of longer words. Spaces and the case of ASCII letters do not count. */
	LOOSE = 1 << 0,
	/* What looks alike is the same: 0 and O; 1, l and I; straight and curled quotes. */
	MISREAD = 1 << 1,
	/* It runs on into the next piece only if that is level with the last. */
	SIDE_BY_SIDE = 1 << 2,
};

void pieces_add(struct pieces *pieces, const char *text, struct box box, const cJSON *source);
/*
 * The first places that have the phrase: by default in its case, and as whole words and numbers
 * by Unicode's rules. rule is a set of the flags above. The caller frees the items.
 */
struct findings words_find(struct pieces pieces, const char *phrase, unsigned int rule);
