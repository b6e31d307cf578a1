#include "xinput/box.h"

#include <stdlib.h>
#include <sys/param.h>

#include "lib/die.h"
#include "lib/number.h"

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
