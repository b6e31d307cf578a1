#include "agent/view.h"

#include <stdint.h>
#include <sys/param.h>

enum { LONGEST_SIDE = 1568, MOST_TILES = 1568, TILE = 28 };

static int in_proportion(int length, int to, int from)
{
	return MAX(1, (int)((2 * (int64_t)length * to + from) / (2 * from)));
}

struct size size_within(struct size native, struct size most)
{
	if (native.width <= most.width && native.height <= most.height)
		return native;
	if ((int64_t)native.width * most.height > (int64_t)native.height * most.width)
		return (struct size){ most.width,
			in_proportion(native.height, most.width, native.width) };
	return (
	    struct size){ in_proportion(native.width, most.height, native.height), most.height };
}

struct size size_for_models(struct size native)
{
	for (int side = LONGEST_SIDE;; side--) {
		struct size size = size_within(native, (struct size){ side, side });

		if (howmany(size.width, TILE) * howmany(size.height, TILE) <= MOST_TILES)
			return size;
	}
}

bool view_contains(const struct view *view, struct point shown)
{
	return shown.x >= 0 && shown.y >= 0 && shown.x < view->shown.width &&
	    shown.y < view->shown.height;
}

static struct point map(struct point point, struct size from, struct size to)
{
	return (struct point){ (int)((2 * (int64_t)point.x + 1) * to.width / (2 * from.width)),
		(int)((2 * (int64_t)point.y + 1) * to.height / (2 * from.height)) };
}

struct point view_to_native(const struct view *view, struct point shown)
{
	return map(shown, view->shown, view->native);
}

struct point view_to_shown(const struct view *view, struct point native)
{
	return map(native, view->native, view->shown);
}
