/* The screen as a model is shown it: at one size, in whose pixels it gives all coordinates. Pure.
 */
#pragma once

#include <stdbool.h>

struct size {
	int width, height;
};

struct point {
	int x, y;
};

struct view {
	struct size native, shown;
};

/* The largest size of the same shape, and no larger, that fits most. */
struct size size_within(struct size native, struct size most);
/* The same for the vendors' limit: 1,568 pixels a side, and 1,568 tiles of 28 by 28. */
struct size size_for_models(struct size native);

bool view_contains(const struct view *view, struct point shown);
/* From the middle of a pixel to the pixel that holds that. */
struct point view_to_native(const struct view *view, struct point shown);
struct point view_to_shown(const struct view *view, struct point native);
