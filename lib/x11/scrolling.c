#include "lib/x11/scrolling.h"

#include <stdlib.h>

#include "lib/base/text.h"

static bool is_peer(const cJSON *one, const cJSON *other)
{
	return text_equal(json_string(one, "role"), json_string(other, "role")) &&
	    json_integer(one, "depth", 0) == json_integer(other, "depth", 0);
}

/*
 * What is out of view may have no place. It is then after or before its peers in view, by as many
 * rows as lie between, if it has such peers.
 */
static void advise_by_order(struct reach *reach)
{
	const cJSON *shown = reach->node, *row = NULL;
	int count = 0, own = 0, first = 0, last = 0, columns = 0;

	for (const cJSON *above;
	     node_has_state(shown, "offscreen") && (above = node_parent(shown));)
		shown = above;
	reach->direction = "up";
	for (const cJSON *node = shown ? shown->next : NULL;
	     node && json_integer(node, "depth", 0) > json_integer(shown, "depth", 0);
	     node = node->next) {
		const cJSON *extents = json_get(node, "extents");
		bool in_view = !node_has_state(node, "offscreen") && cJSON_IsObject(extents);

		reach->direction = in_view && !own ? "down" : reach->direction;
		count += is_peer(node, reach->node);
		own = node == reach->node ? count : own;
		if (!in_view || !is_peer(node, reach->node))
			continue;
		row = row ? row : extents;
		first = first ? first : count;
		last = count;
		columns += json_integer(extents, "y", 0) == json_integer(row, "y", 0);
	}
	if (columns)
		reach->distance =
		    abs(own - (first + last) / 2) / columns * box_from_json(row).height;
}

/* The innermost view that is itself in view. */
static struct box view_around(const cJSON *node, const struct scene *scene)
{
	while (node_parent(node) && node_has_state(node_parent(node), "offscreen"))
		node = node_parent(node);
	return node_locate(node, scene).clip;
}

/* The wheel changes such a control, or scrolls it in place of the view. */
static bool takes_wheel(const cJSON *node)
{
	return text_is_among(
	    json_string(node, "role"), WORDS("combo box", "spin button", "slider", "dial"));
}

/* Whether such a control would pass under that point as the view scrolls. */
static bool is_in_path(
    const cJSON *nodes, struct reach reach, struct box view, const struct scene *scene)
{
	bool sideways = text_is_among(reach.direction, WORDS("left", "right"));

	json_each (node, nodes) {
		struct node_place place = takes_wheel(node) && !node_is_or_holds(node, reach.node) ?
		    node_locate(node, scene) :
		    (struct node_place){ 0 };

		if (place.window == reach.window && box_contains(place.clip, view.x, view.y) &&
		    box_contains(place.box, sideways ? place.box.x : reach.x,
			sideways ? reach.y : place.box.y))
			return true;
	}
	return false;
}

/* The middle of the view, or else an edge. False if none of those is safe. */
static bool find_wheel_point(
    struct reach *reach, const cJSON *nodes, struct box view, const struct scene *scene)
{
	enum { EDGE = 2 };
	bool sideways = text_is_among(reach->direction, WORDS("left", "right"));
	int *across = sideways ? &reach->y : &reach->x, start = sideways ? view.y : view.x,
	    size = sideways ? view.height : view.width;
	const int places[] = { start + size / 2, start + EDGE, start + size - 1 - EDGE };

	for (size_t i = 0; i < LENGTH(places); i++) {
		*across = places[i];
		if (!is_in_path(nodes, *reach, view, scene))
			return true;
	}
	return false;
}

struct reach advise_scrolling(
    struct reach reach, const cJSON *nodes, struct node_place place, const struct scene *scene)
{
	struct box view = view_around(reach.node, scene), box = place.box;
	const struct window *popup = json_true(reach.node, "in_menu") ?
	    reach_window_at(
		scene, place.window->screen, view.x + view.width / 2, view.y + view.height / 2) :
	    NULL;

	if (popup && popup->role == ROLE_POPUP)
		reach.window = popup;
	view = box_intersect(view, reach.window->area);
	int down = box.y + box.height / 2 - (view.y + view.height / 2),
	    right = box.x + box.width / 2 - (view.x + view.width / 2);
	bool level = box.y < view.y + view.height - LEAST_IN_VIEW &&
	    box.y + box.height > view.y + LEAST_IN_VIEW;

	if (box_is_empty(view))
		return reach_fall_short(reach, "off-screen",
		    format(
			"%s is out of view, and nothing scrolls it", locator_wording(reach.node)));
	reach.x = view.x + view.width / 2;
	reach.y = view.y + view.height / 2;
	if (box_is_empty(box) ||
	    (level && box.x < view.x + view.width - LEAST_IN_VIEW &&
		box.x + box.width > view.x + LEAST_IN_VIEW)) {
		advise_by_order(&reach);
	} else if (level) {
		reach.direction = right > 0 ? "right" : "left";
		reach.distance = abs(right);
	} else {
		reach.direction = down > 0 ? "down" : "up";
		reach.distance = abs(down);
	}
	if (!find_wheel_point(&reach, nodes, view, scene)) {
		reach.direction = NULL;
		return reach_fall_short(reach, "off-screen",
		    format("%s is out of view, and the wheel would change another control; use the "
			   "scroll bar",
			locator_wording(reach.node)));
	}
	return reach_fall_short(
	    reach, "off-screen", format("%s is scrolled out of view", locator_wording(reach.node)));
}
