/* The controls of every program on the bus, as far as they are on the screen. */
#pragma once

#include <atspi/atspi-constants.h>

#include "xinput/controls/bus.h"

enum { TREE_NODE_LIMIT = 20000, TREE_DEPTH_LIMIT = 100 };

/* Those that need to be told apart. */
enum toolkit { OTHER_TOOLKIT, GTK3, GTK4, QT, JAVA, LIBREOFFICE, CHROMIUM, FIREFOX };

/* What has been added to the place that a program gave. */
struct drift {
	int x, y;
};

struct control {
	struct object object;
	enum toolkit toolkit;
	struct control *parent, *top, *first_child, *last_child, *next;
	int depth; /* 0 for a top-level */
	uint64_t states;
	AtspiRole role;
	const char *name, *text, *value;
	struct box extents, clip; /* clip is empty where nothing cuts it off */
	struct drift drift;
	const struct control *popover; /* the nearest above it that may be in a window of its own */
	int child_count;
	bool offscreen; /* scrolled out of view */
	bool is_view;	/* it scrolls, though its role does not say so */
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
bool control_takes_input(const struct control *control);

/* quirks.c */
enum toolkit quirks_toolkit(struct object program);
bool control_is_in_browser(const struct control *control);
/* Chromium makes its tree only once it has been asked what a screen reader would ask. */
void quirks_wake(const struct control *top);
/* Once its states have been read. */
bool quirks_is_showing(const struct control *control);
/* Once its extents have been read. */
void quirks_place(struct control *control);
/* The part of a control that scrolls in which its children show. */
struct box quirks_view(const struct control *control);
/* Once its role and name have been read. False if it is not really there. */
bool quirks_admit(struct control *control);
/* Once the whole tree has been read. */
void quirks_finish(const struct tree *tree);

/* points.c: the children in view of one that has too many to list, found by their places. */
struct objects points_scan(const struct control *control);
/* points.c: the objects at that point of a top-level, outermost first. */
struct objects points_probe(const struct tree *tree, const struct control *top, int x, int y);

/* labels.c: gives a nameless field the name of its label. */
void labels_read(const struct tree *tree);
/* contents.c: the words of the first label inside it, or NULL. */
const char *contents_first_label(const struct control *control);
/* contents.c: what a combo box shows; NULL if that cannot be told. */
const char *contents_choice(const struct control *control);
/* contents.c: texts and values, but never those of a password field. */
void contents_read(struct tree *tree);

/* describe.c: parents first, as xa11y(1) lists them. */
cJSON *tree_json(const struct tree *tree);
/* describe.c: the part of an id that stays the same for as long as the object lasts. */
char *object_handle(struct object object);
