/* Rectangles. */
#pragma once

#include <stdbool.h>

#include "lib/base/json.h"
#include "lib/base/options.h"

enum { COORDINATE_LIMIT = 32767 };
/* For a screen too. */
enum { PICTURE_SIDE_LIMIT = 16384, PICTURE_PIXEL_LIMIT = 64 << 20 };

struct box {
	int x, y, width, height;
};

bool box_is_empty(struct box box);
bool box_equal(struct box left, struct box right);
bool box_contains(struct box box, int x, int y);
/* All zero if they do not meet. */
struct box box_intersect(struct box left, struct box right);
/* The smallest box around both. An empty one adds nothing. */
struct box box_union(struct box left, struct box right);
struct box box_shift(struct box box, int x, int y);

/* X,Y,W,H, or a usage error that names what. */
struct box require_box(const char *what, const char *text);
cJSON *box_json(struct box box);
/* Empty unless the object has all four numbers, within what X can express. */
struct box box_from_json(const cJSON *object);
/* As box_json(), but null for an empty box. */
cJSON *box_json_or_null(struct box box);
/* X,Y,W,H */
char *box_wording(struct box box);

/* Starts zeroed. */
struct boxes {
	struct box *items;
	size_t count;
};

void boxes_add(struct boxes *boxes, struct box box);
bool boxes_meet(struct boxes boxes, struct box box);
/* Every value of an option. Any are also listed in parameters, under the option's name. */
struct boxes option_boxes(const struct arguments *arguments, const char *name, cJSON *parameters);
struct boxes boxes_from_json(const cJSON *array);
