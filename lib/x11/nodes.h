/* Asking xa11y(1) about controls, and placing them on the screen. What it says is the guest's word.
 */
#pragma once

#include "lib/base/options.h"
#include "lib/x11/locator.h"
#include "lib/x11/scene.h"

/* The questions that xa11y serve takes. */
enum {
	ASK_NODES = '\n',
	ASK_ALL_NODES = 'a', /* and those that are scrolled out of view */
	ASK_CONTENTS = 't',  /* with texts and values, but never a password's */
	ASK_OFFSCREEN = 'o', /* the same, and with what is scrolled out of view */
	ASK_PASSWORDS = 'p', /* the top-levels, and perhaps no more than the password fields */
	ASK_AT_POINT = '@',
};

/* The socket given by --a11y-fd, or -1. */
int nodes_socket(const struct arguments *arguments);
/* The whole answer. Dies if there is none. */
cJSON *nodes_ask(int socket, char question);
/* A search of part of the tree could miss a second match, or a password field. */
void nodes_require_whole(const cJSON *answer);
/* Why an answer has no controls; NULL if it has some. */
const char *nodes_absence(const cJSON *answer);
/* The nodes of an answer that is whole. */
cJSON *nodes_read_as(int socket, char question);
cJSON *nodes_read(int socket);
cJSON *nodes_read_with_text(int socket);
/* As nodes_read(), but NULL if they cannot all be had. */
cJSON *nodes_try_read(int socket);

struct node_place {
	const struct window
	    *window;	    /* NULL if it cannot be told, or what the program says cannot be true */
	struct box box;	    /* in that window's screen's pixels */
	struct box visible; /* the part that is not scrolled away */
	struct box clip;    /* the view in which it scrolls; or empty */
	int scale, x, y;    /* from the program's coordinates to the screen's */
};

/* Extents name no window or screen, and may be scaled, so this goes by the node's top-level. */
struct node_place node_locate(const cJSON *node, const struct scene *scene);
/* The handles of what the node's program says is at that point of the screen, outermost first. */
struct list node_probe(int socket, const cJSON *node, struct node_place place, int x, int y);
