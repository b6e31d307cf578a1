/* Asking xa11y(1) about controls. What it says is the guest's word. */
#pragma once

#include "lib/options.h"
#include "xinput/scene.h"

/* The socket given by --a11y-fd, or -1. */
int nodes_socket(const struct arguments *arguments);
/* The showing nodes with the role and name that query has. Dies unless it can be answered. */
cJSON *nodes_find(int socket, const cJSON *query);
/* The only one of nodes, which matched query. Dies, listing them, unless there is exactly one. */
cJSON *nodes_only(const cJSON *nodes, const cJSON *query);
/* push button "Save" */
char *nodes_wording(const cJSON *query);

/* In screen coordinates. */
struct box node_extents(const cJSON *node);
/* Extents name no screen and no window, so this goes by the place and name of its top-level. */
const struct window *node_window(const cJSON *node, const struct scene *scene);
