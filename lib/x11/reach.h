/* Whether a click would really get to a control, and where to put it. */
#pragma once

#include "lib/x11/nodes.h"
#include "lib/x11/target.h"

struct reach {
	const char *code, *problem; /* why not; both NULL if it would */
	const cJSON *node;
	struct matches rivals; /* if several match */
	const struct window *window, *cover;
	struct box box;
	int x, y; /* on the screen */
	/* If not NULL, scrolling that way at the point would bring it nearer; by how much, if that
	 * is known. */
	const char *direction;
	int distance;
};

/* The matches of a query, in the window that choice names if it names one. Reads the scene afresh.
 */
struct matches reach_matches(const cJSON *nodes, const cJSON *query,
    const struct window_choice *choice, struct scene *scene);
/* Those in a modal dialog, if there are any, since the others cannot be meant. */
struct matches reach_narrow(struct matches matches, const struct scene *scene);
/* One look. A disabled control will do unless it is to be pressed.
 */
struct reach reach_control(int socket, const cJSON *query, const struct window_choice *choice,
    struct scene *scene, bool presses);
struct reach reach_fall_short(struct reach reach, const char *code, const char *problem);
/* The window of the scene that the server has at that point of the screen, or NULL. */
const struct window *reach_window_at(const struct scene *scene, int screen, int x, int y);
bool node_is_or_holds(const cJSON *outer, const cJSON *node);
/* Whether the arguments name a window, which a locator does not need. */
bool arguments_name_window(const struct arguments *arguments);
