/* How a script names a window, a control or a place, so that it is found again. Pure. */
#pragma once

#include "lib/x11/nodes.h"
#include "lib/x11/picture.h"

/* The options that choose just that window of a classified scene; none for its only main one. */
struct list name_window(const struct scene *scene, const struct window *window);
/* A locator that matches just that node; empty if there is none worth having. */
struct list name_node(const cJSON *nodes, const cJSON *node);
/* The innermost control that shows at that point of the screen, which lies in window; or NULL. */
const cJSON *node_at(
    const cJSON *nodes, const struct scene *scene, const struct window *window, int x, int y);
/* That node or one around it, if a click anywhere on it does the same; or NULL. */
const cJSON *node_to_press(const cJSON *node);
bool node_has_role(const cJSON *node, const char *const *roles);
/* A field of one line. */
bool node_is_field(const cJSON *node);
/* Whether part, which is cut from the picture, has some detail and shows nowhere else in area. */
bool picture_is_landmark(const struct picture *picture, struct box part, struct box area);
