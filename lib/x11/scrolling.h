/* Where, which way and how far to turn the wheel, to bring a control into view. */
#pragma once

#include "lib/x11/reach.h"

/* With less of it in view, a click might land on the edge of the view instead. */
enum { LEAST_IN_VIEW = 8 };

/* Returns reach with that advice, or with the reason why there is none. */
struct reach advise_scrolling(
    struct reach reach, const cJSON *nodes, struct node_place place, const struct scene *scene);
