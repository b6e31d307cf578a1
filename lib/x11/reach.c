#include "lib/x11/reach.h"

#include <stdlib.h>
#include <sys/param.h>

#include "lib/base/text.h"

/* With less of it in view, a click might land on the edge of the view instead. */
enum { LEAST_IN_VIEW = 8 };

bool arguments_name_window(const struct arguments *arguments)
{
	return option_given(arguments, "--window-kind") || option_given(arguments, "--title") ||
	    option_given(arguments, "--window");
}

struct matches reach_matches(
    const cJSON *nodes, const cJSON *query, const struct window_choice *choice, struct scene *scene)
{
	struct matches matches = locator_match_all(nodes, query);
	size_t kept = 0;

	scene_read(scene);
	target_classify(choice, scene);
	if (!choice->kind && !choice->title && !choice->id)
		return locator_take_nth(matches, query);
	const struct window *chosen = target_find(choice, scene);

	for (size_t i = 0; chosen && i < matches.count; i++)
		if (node_locate(matches.items[i], scene).window == chosen)
			matches.items[kept++] = matches.items[i];
	return locator_take_nth((struct matches){ matches.items, kept }, query);
}

static bool is_in_modal(const cJSON *node)
{
	while (node && !node_has_state(node, "modal"))
		node = node_parent(node);
	return node != NULL;
}

struct matches reach_narrow(struct matches matches)
{
	struct matches kept = { allocate(matches.count, sizeof(const cJSON *)), 0 };

	for (size_t i = 0; i < matches.count; i++)
		if (is_in_modal(matches.items[i]))
			kept.items[kept.count++] = matches.items[i];
	return kept.count ? kept : matches;
}

static struct reach fall_short(struct reach reach, const char *code, const char *problem)
{
	reach.code = code;
	reach.problem = problem;
	return reach;
}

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

static struct reach advise_scrolling(
    struct reach reach, struct node_place place, const struct scene *scene)
{
	struct box view = box_intersect(view_around(reach.node, scene), place.window->area),
		   box = place.box;
	int down = box.y + box.height / 2 - (view.y + view.height / 2),
	    right = box.x + box.width / 2 - (view.x + view.width / 2);
	bool level = box.y < view.y + view.height - LEAST_IN_VIEW &&
	    box.y + box.height > view.y + LEAST_IN_VIEW;

	if (box_is_empty(view))
		return fall_short(reach, "off-screen",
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
	return fall_short(
	    reach, "off-screen", format("%s is scrolled out of view", locator_wording(reach.node)));
}

static const cJSON *node_with_handle(const cJSON *nodes, const char *handle)
{
	json_each (node, nodes)
		if (text_starts_with(json_string(node, "id"), handle))
			return node;
	return NULL;
}

static bool is_or_holds(const cJSON *outer, const cJSON *node)
{
	while (node && node != outer)
		node = node_parent(node);
	return node != NULL;
}

/* What the program says would get the click instead; NULL if it names the control, or cannot say.
 */
static const cJSON *find_interloper(
    int socket, const cJSON *nodes, struct reach reach, struct node_place place)
{
	struct list handles = node_probe(socket, reach.node, place, reach.x, reach.y);
	const cJSON *innermost = NULL;

	for (size_t i = 0; i < handles.count; i++) {
		const cJSON *found = node_with_handle(nodes, handles.items[i]);

		if (found && is_or_holds(reach.node, found))
			return NULL;
		innermost = found ? found : innermost;
	}
	return innermost && !is_or_holds(innermost, reach.node) && !node_is_mere_layout(innermost) ?
	    innermost :
	    NULL;
}

static const struct window *window_at(const struct scene *scene, int screen, int x, int y)
{
	xcb_window_t root = scene->roots[screen].id;
	xcb_translate_coordinates_reply_t *reply = xcb_translate_coordinates_reply(
	    scene->connection,
	    xcb_translate_coordinates(scene->connection, root, root, (int16_t)x, (int16_t)y), NULL);
	const struct window *found = reply ? scene_window(scene, reply->child) : NULL;

	free(reply);
	return found;
}

/* A menu's items are in its window's tree, but lie in a popup. Any other control is under that. */
static struct reach judge_windows(struct reach reach, const struct scene *scene)
{
	const struct window *top = NULL, *blocker;

	/* The server knows which parts of a window, such as its shadow, let a click through. */
	if (target_next_cover(scene, reach.window, (struct box){ reach.x, reach.y, 1, 1 }, NULL))
		top = window_at(scene, reach.window->screen, reach.x, reach.y);
	if (top && top <= reach.window)
		top = NULL;
	if (top && json_true(reach.node, "in_menu") && top->role == ROLE_POPUP) {
		reach.window = top;
	} else if (top) {
		reach.cover = top;
		return fall_short(reach, "occluded",
		    format("%s covers %s", window_wording(top), locator_wording(reach.node)));
	} else if ((blocker = target_blocker(scene, reach.window))) {
		return fall_short(reach, "modal-dialog",
		    format("%s takes no input while %s is open", locator_wording(reach.node),
			window_wording(blocker)));
	}
	if (!box_contains(reach.window->area, reach.x, reach.y) ||
	    !box_contains(scene->roots[reach.window->screen].area, reach.x, reach.y))
		return fall_short(reach, "off-screen",
		    format("%s is outside its window or the screen", locator_wording(reach.node)));
	return reach;
}

static bool is_mostly_hidden(struct node_place place)
{
	return place.visible.height < MIN(LEAST_IN_VIEW, place.box.height) ||
	    place.visible.width < MIN(LEAST_IN_VIEW, place.box.width) ||
	    box_is_empty(place.visible);
}

struct reach reach_control(int socket, const cJSON *query, const struct window_choice *choice,
    struct scene *scene, bool presses)
{
	const cJSON *answer = nodes_ask(socket, ASK_NODES), *nodes = json_get(answer, "nodes");
	struct reach reach = { 0 };

	nodes_require_whole(answer);
	if (nodes_absence(answer))
		return fall_short(
		    reach, "no-node", format("there are no controls: %s", nodes_absence(answer)));
	struct matches matches = reach_matches(nodes, query, choice, scene);

	if (!matches.count)
		matches = reach_matches(nodes = json_get(nodes_ask(socket, ASK_ALL_NODES), "nodes"),
		    query, choice, scene);
	if (!matches.count)
		return fall_short(reach, "no-node",
		    format(json_string(query, "id") ? "the %s has gone or been replaced%s" :
						      "no %s is showing%s",
			locator_wording(query), locator_suggestion(nodes, query)));
	if ((matches = reach_narrow(matches)).count > 1)
		return fall_short((struct reach){ .rivals = matches }, "ambiguous-node",
		    "several controls match");
	reach.node = matches.items[0];
	struct node_place place = node_locate(reach.node, scene);

	if (!(reach.window = place.window))
		return fall_short(reach, "no-window",
		    format("what its program says of the place of %s fits no window",
			locator_wording(reach.node)));
	reach.box = place.box;
	if (presses && node_has_state(reach.node, "disabled"))
		return fall_short(
		    reach, "disabled", format("%s is disabled", locator_wording(reach.node)));
	if (is_mostly_hidden(place))
		return advise_scrolling(reach, place, scene);
	struct box shown = json_true(reach.node, "in_menu") ?
	    place.visible :
	    box_intersect(place.visible,
		box_intersect(place.window->area, scene->roots[place.window->screen].area));

	shown = box_is_empty(shown) ? place.visible : shown;
	reach.x = shown.x + shown.width / 2;
	reach.y = shown.y + shown.height / 2;
	reach = judge_windows(reach, scene);
	const cJSON *interloper = reach.code || json_true(reach.node, "in_menu") ?
	    NULL :
	    find_interloper(socket, nodes, reach, place);

	if (interloper)
		return fall_short(reach, "occluded",
		    format("%s would get the click that is meant for %s",
			locator_wording(interloper), locator_wording(reach.node)));
	return reach;
}
