#include "lib/base/box.h"

#include <stdlib.h>
#include <sys/param.h>

#include "lib/base/die.h"
#include "lib/base/number.h"

bool box_is_empty(struct box box)
{
	return box.width <= 0 || box.height <= 0;
}

bool box_equal(struct box left, struct box right)
{
	return left.x == right.x && left.y == right.y && left.width == right.width &&
	    left.height == right.height;
}

bool box_contains(struct box box, int x, int y)
{
	return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

struct box box_intersect(struct box left, struct box right)
{
	struct box shared = { MAX(left.x, right.x), MAX(left.y, right.y), 0, 0 };

	shared.width = MIN(left.x + left.width, right.x + right.width) - shared.x;
	shared.height = MIN(left.y + left.height, right.y + right.height) - shared.y;
	return box_is_empty(shared) ? (struct box){ 0 } : shared;
}

struct box box_union(struct box left, struct box right)
{
	if (box_is_empty(left) || box_is_empty(right))
		return box_is_empty(left) ? right : left;
	struct box both = { MIN(left.x, right.x), MIN(left.y, right.y), 0, 0 };

	both.width = MAX(left.x + left.width, right.x + right.width) - both.x;
	both.height = MAX(left.y + left.height, right.y + right.height) - both.y;
	return both;
}

struct box box_shift(struct box box, int x, int y)
{
	return (struct box){ box.x + x, box.y + y, box.width, box.height };
}

struct box require_box(const char *what, const char *text)
{
	int numbers[4];
	bool valid = parse_integers(text, ',', 4, numbers);

	for (int i = 0; valid && i < 4; i++)
		valid = numbers[i] >= (i < 2 ? 0 : 1) && numbers[i] <= COORDINATE_LIMIT;
	if (!valid)
		die_usage(
		    "%s must be X,Y,WIDTH,HEIGHT, such as 0,0,200,100, not \"%s\"", what, text);
	return (struct box){ numbers[0], numbers[1], numbers[2], numbers[3] };
}

cJSON *box_json(struct box box)
{
	cJSON *object = json_object();

	json_set_integer(object, "x", box.x);
	json_set_integer(object, "y", box.y);
	json_set_integer(object, "width", box.width);
	json_set_integer(object, "height", box.height);
	return object;
}

struct box box_from_json(const cJSON *object)
{
	int numbers[4];

	for (int i = 0; i < 4; i++) {
		int64_t number =
		    json_integer(object, WORDS("x", "y", "width", "height")[i], INT64_MAX);

		if (number < -COORDINATE_LIMIT || number > COORDINATE_LIMIT)
			return (struct box){ 0 };
		numbers[i] = (int)number;
	}
	return (struct box){ numbers[0], numbers[1], numbers[2], numbers[3] };
}

cJSON *box_json_or_null(struct box box)
{
	return box_is_empty(box) ? json_text(NULL) : box_json(box);
}

char *box_wording(struct box box)
{
	return format("%d,%d,%d,%d", box.x, box.y, box.width, box.height);
}

void boxes_add(struct boxes *boxes, struct box box)
{
	boxes->items = reallocate(boxes->items, boxes->count + 1, sizeof(box));
	boxes->items[boxes->count++] = box;
}

bool boxes_meet(struct boxes boxes, struct box box)
{
	for (size_t i = 0; i < boxes.count; i++)
		if (!box_is_empty(box_intersect(boxes.items[i], box)))
			return true;
	return false;
}

struct boxes option_boxes(const struct arguments *arguments, const char *name, cJSON *parameters)
{
	struct list values = option_values(arguments, name);
	cJSON *listed = values.count ? json_set(parameters, name + 2, json_array()) : NULL;
	struct boxes boxes = { 0 };

	for (size_t i = 0; i < values.count; i++) {
		boxes_add(&boxes, require_box(name, values.items[i]));
		json_append(listed, box_json(boxes.items[i]));
	}
	return boxes;
}

struct boxes boxes_from_json(const cJSON *array)
{
	struct boxes boxes = { 0 };

	json_each (box, array)
		boxes_add(&boxes, box_from_json(box));
	return boxes;
}
