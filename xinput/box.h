/* Rectangles. */
#pragma once

#include <stdbool.h>

#include "lib/json.h"

enum { COORDINATE_LIMIT = 32767 };

struct box {
	int x, y, width, height;
};

bool box_is_empty(struct box box);
bool box_equal(struct box left, struct box right);
bool box_contains(struct box box, int x, int y);
/* All zero if they do not meet. */
struct box box_intersect(struct box left, struct box right);
struct box box_shift(struct box box, int x, int y);

/* X,Y,W,H, or a usage error that names what. */
struct box require_box(const char *what, const char *text);
cJSON *box_json(struct box box);
/* Empty unless the object has all four numbers, within what X can express. */
struct box box_from_json(const cJSON *object);
