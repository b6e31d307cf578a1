/* The controls of every program on the bus, as far as they are on the screen. */
#pragma once

#include <atspi/atspi-constants.h>

#include "xinput/controls/bus.h"

enum { TREE_NODE_LIMIT = 20000, TREE_DEPTH_LIMIT = 100 };

/* What a program's toolkit does its own way. */
struct quirks {
	bool relative;	 /* only positions within the window are true */
	bool no_showing; /* it does not mark what is showing */
	bool searches;	 /* a browser, which can find a role in a large tree at once */
};

struct control {
	struct object object;
	struct quirks quirks;
	struct control *parent, *top, *first_child, *last_child, *next;
	int depth; /* 0 for a top-level */
	uint64_t states;
	AtspiRole role;
	const char *name, *text, *value;
	struct box extents, clip; /* clip is empty where nothing cuts it off */
	int child_count;
	bool offscreen; /* scrolled out of view */
};

struct tree {
	struct control root; /* its children are the top-levels */
	struct control **all;
	size_t count;
	int programs;
	bool truncated;
};

enum reach {
	ONLY_PASSWORDS, /* the top-levels, and perhaps no more than the password fields in them */
	ALL_SHOWING,
	ALSO_OFFSCREEN,
};

/* tree.c */
struct tree *tree_read(enum reach reach);
bool control_is(const struct control *control, AtspiStateType state);
/* How to ask for its positions. */
int control_coordinates(const struct control *control);
/* Whether it shows only a part of what it holds. */
bool control_scrolls(const struct control *control);

/* points.c: the children in view of one that has too many to list, found by their places. */
struct objects points_scan(const struct control *control);
/* points.c: the objects at that point of a top-level, outermost first. */
struct objects points_probe(const struct control *top, int x, int y);

/* contents.c: gives a nameless field the name of its label. */
void contents_read_labels(struct tree *tree);
/* contents.c: texts and values, but never those of a password field. */
void contents_read(struct tree *tree);

/* describe.c: parents first, as xa11y(1) lists them. */
cJSON *tree_json(const struct tree *tree);
/* describe.c: the part of an id that stays the same for as long as the object lasts. */
char *object_handle(struct object object);
