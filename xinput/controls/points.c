/* Asking a program what lies at a point. */
#include "xinput/controls/tree.h"

#include <sys/param.h>

/* How far to move on from a point where there is nothing, such as a line of the grid. */
enum { STRIDE = 8, MOST_STOPS = 200 };

static question *ask_at(const struct control *control, struct object object, int x, int y)
{
	return bus_ask(object, "Component", "GetAccessibleAtPoint", "iiu", x - control->drift.x,
	    y - control->drift.y, control_coordinates(control));
}

static struct box box_at(const struct control *control, int x, int y)
{
	struct object child = answer_object(ask_at(control, control->object, x, y));

	if (object_equal(child, control->object))
		return (struct box){ 0 };
	return box_shift(answer_box(bus_ask(
			     child, "Component", "GetExtents", "u", control_coordinates(control))),
	    control->drift.x, control->drift.y);
}

/* Goes across or down from a point, and notes a place in each child that it meets. Returns how
 * many. */
static size_t find_stops(
    const struct control *control, struct box view, int from, bool down, int stops[MOST_STOPS])
{
	int end = down ? view.y + view.height : view.x + view.width;
	size_t count = 0;

	for (int at = (down ? view.y : view.x) + 1; at < end && count < MOST_STOPS;) {
		struct box box = down ? box_at(control, from, at) : box_at(control, at, from);
		int past = down ? box.y + box.height : box.x + box.width;

		if (box_is_empty(box) || past <= at) {
			at += STRIDE;
			continue;
		}
		stops[count++] = (at + MIN(past, end)) / 2;
		at = past + 1;
	}
	return count;
}

struct objects points_scan(const struct control *control)
{
	struct box view = box_is_empty(control->clip) ?
	    control->extents :
	    box_intersect(control->extents, control->clip);
	int rows[MOST_STOPS], columns[MOST_STOPS];
	size_t row_count =
	    find_stops(control, view, view.x + MIN(view.width / 2, 4 * STRIDE), true, rows);
	size_t column_count =
	    row_count ? find_stops(control, view, rows[row_count / 2], false, columns) : 0;
	question **asked = allocate(row_count * column_count, sizeof(question *));
	struct objects children = { 0 };

	for (size_t i = 0; i < row_count * column_count; i++)
		asked[i] = ask_at(
		    control, control->object, columns[i % column_count], rows[i / column_count]);
	for (size_t i = 0; i < row_count * column_count; i++) {
		struct object child = answer_object(asked[i]);
		bool repeated =
		    children.count && object_equal(child, children.items[children.count - 1]);

		if (child.path && !repeated && !object_equal(child, control->object))
			objects_add(&children, child);
	}
	return children;
}

static const struct control *control_of(
    const struct tree *tree, struct object object, const struct control *fallback)
{
	for (size_t i = 0; i < tree->count; i++)
		if (object_equal(tree->all[i]->object, object))
			return tree->all[i];
	return fallback;
}

/* Of controls that overlap, GTK 3 names the first, and draws the last on top. */
static struct object topmost(const struct control *named, struct object object, int x, int y)
{
	for (const struct control *later = named && named->toolkit == GTK3 ? named->next : NULL;
	     later; later = later->next)
		if (!later->offscreen && later->role != ATSPI_ROLE_SCROLL_BAR &&
		    box_contains(later->extents, x, y))
			object = later->object;
	return object;
}

struct objects points_probe(const struct tree *tree, const struct control *top, int x, int y)
{
	struct objects found = { 0 };

	for (struct object outer = top->object, inner; found.count < TREE_DEPTH_LIMIT;
	     outer = inner) {
		inner = answer_object(ask_at(control_of(tree, outer, top), outer, x, y));
		if (!inner.path || object_equal(inner, outer))
			break;
		inner = topmost(control_of(tree, inner, NULL), inner, x, y);
		objects_add(&found, inner);
	}
	return found;
}
