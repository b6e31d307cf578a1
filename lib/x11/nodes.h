/* Asking xa11y(1) about controls. What it says is the guest's word. */
#pragma once

#include "lib/base/options.h"
#include "lib/x11/scene.h"

/* The socket given by --a11y-fd, or -1. */
int nodes_socket(const struct arguments *arguments);
/* Every node that is showing now. Dies unless they can all be had. */
cJSON *nodes_read(int socket);
/* The same, but NULL if they cannot. */
cJSON *nodes_try_read(int socket);
/* The same, with what each holds as its text, unless that is a password. */
cJSON *nodes_read_with_text(int socket);
/* Copies of the nodes that have the role and the name that query has. */
cJSON *nodes_select(const cJSON *nodes, const cJSON *query);
/* The only one of nodes, which matched query. Dies, listing them, unless there is exactly one. */
cJSON *nodes_only(const cJSON *nodes, const cJSON *query);
/* push button "Save" */
char *nodes_wording(const cJSON *query);

struct node_place {
	const struct window *window; /* NULL if it cannot be told */
	struct box box;		     /* in that window's screen's pixels */
};

/* Extents name no window or screen, and may be scaled, so this goes by the node's top-level. */
struct node_place node_locate(const cJSON *node, const struct scene *scene);
