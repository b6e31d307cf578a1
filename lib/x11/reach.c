#include "lib/x11/reach.h"

#include <stdlib.h>
#include <sys/param.h>

#include "lib/base/text.h"
#include "lib/x11/scrolling.h"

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

/* Qt does not mark a dialog that blocks only its own window, but the X window says so. */
static bool is_in_modal(const cJSON *node, const struct scene *scene)
{
	const struct window *window = node_locate(node, scene).window;

	while (node && !node_has_state(node, "modal"))
		node = node_parent(node);
	return node || (window && window->modal);
}

struct matches reach_narrow(struct matches matches, const struct scene *scene)
{
	struct matches kept = { allocate(matches.count, sizeof(const cJSON *)), 0 };

	for (size_t i = 0; i < matches.count; i++)
		if (is_in_modal(matches.items[i], scene))
			kept.items[kept.count++] = matches.items[i];
	return kept.count ? kept : matches;
}

struct reach reach_fall_short(struct reach reach, const char *code, const char *problem)
{
	reach.code = code;
	reach.problem = problem;
	return reach;
}

static const cJSON *node_with_handle(const cJSON *nodes, const char *handle)
{
	json_each (node, nodes)
		if (text_starts_with(json_string(node, "id"), handle))
			return node;
	return NULL;
}

bool node_is_or_holds(const cJSON *outer, const cJSON *node)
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

		if (found && node_is_or_holds(reach.node, found))
			return NULL;
		innermost = found ? found : innermost;
	}
	return innermost && !node_is_or_holds(innermost, reach.node) &&
		!node_is_mere_layout(innermost) ?
	    innermost :
	    NULL;
}

const struct window *reach_window_at(const struct scene *scene, int screen, int x, int y)
{
	xcb_window_t root = scene->roots[screen].id;
	xcb_translate_coordinates_reply_t *reply = xcb_translate_coordinates_reply(
	    scene->connection,
	    xcb_translate_coordinates(scene->connection, root, root, (int16_t)x, (int16_t)y), NULL);
	const struct window *found = reply ? scene_window(scene, reply->child) : NULL;

	free(reply);
	return found;
}

/* The only test for a grab is to try one, which programs notice; so there must be a menu to
 * suspect. */
static const struct window *find_open_menu(const struct scene *scene, const struct window *target)
{
	const struct window *menu = NULL;

	for (size_t i = 0; i < scene->count && target->role != ROLE_POPUP; i++)
		menu = target_owns_popup(scene, target, &scene->windows[i]) ? &scene->windows[i] :
									      menu;
	if (!menu)
		return NULL;
	xcb_grab_pointer_reply_t *reply = xcb_grab_pointer_reply(scene->connection,
	    xcb_grab_pointer(scene->connection, false, scene->roots[target->screen].id, 0,
		XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC, XCB_NONE, XCB_NONE, XCB_CURRENT_TIME),
	    NULL);
	bool grabbed = reply && reply->status == XCB_GRAB_STATUS_ALREADY_GRABBED;

	free(reply);
	xcb_ungrab_pointer(scene->connection, XCB_CURRENT_TIME);
	xcb_flush(scene->connection);
	return grabbed ? menu : NULL;
}

/* Any other click, outside an open menu or list, only closes that. */
static bool is_part_of_menus(const cJSON *node)
{
	return json_true(node, "in_menu") || json_get(node, "popover") ||
	    text_equal(json_string(node_parent(node), "role"), "menu bar");
}

/* A menu's items are in its window's tree, but lie in a popup. Any other control is under that. */
static struct reach judge_windows(struct reach reach, const struct scene *scene)
{
	const struct window *top = NULL, *blocker;

	/* The server knows which parts of a window, such as its shadow, let a click through. */
	if (target_next_cover(scene, reach.window, (struct box){ reach.x, reach.y, 1, 1 }, NULL))
		top = reach_window_at(scene, reach.window->screen, reach.x, reach.y);
	if (top && top <= reach.window)
		top = NULL;
	if (top && json_true(reach.node, "in_menu") && top->role == ROLE_POPUP) {
		reach.window = top;
	} else if (top) {
		reach.cover = top;
		return reach_fall_short(reach, "occluded",
		    format("%s covers %s", window_wording(top), locator_wording(reach.node)));
	} else if ((blocker = target_blocker(scene, reach.window))) {
		return reach_fall_short(reach, "modal-dialog",
		    format("%s takes no input while %s is open", locator_wording(reach.node),
			window_wording(blocker)));
	}
	if (!box_contains(reach.window->area, reach.x, reach.y) ||
	    !box_contains(scene->roots[reach.window->screen].area, reach.x, reach.y))
		return reach_fall_short(reach, "off-screen",
		    format("%s is outside its window or the screen", locator_wording(reach.node)));
	return reach;
}

/* Arrows may lie over the ends of a menu, unlisted, so an item there is clicked on its inner side.
 */
static int clear_of_arrows(int y, struct box item, struct box menu)
{
	int margin = MIN(item.height / 2, 3);

	if (menu.height <= 3 * MENU_ARROW)
		return y;
	y = MAX(
	    menu.y + MENU_ARROW + margin, MIN(y, menu.y + menu.height - 1 - MENU_ARROW - margin));
	return MAX(item.y + margin, MIN(y, item.y + item.height - 1 - margin));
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
		return reach_fall_short(
		    reach, "no-node", format("there are no controls: %s", nodes_absence(answer)));
	struct matches matches = reach_matches(nodes, query, choice, scene);

	if (!matches.count)
		matches = reach_matches(nodes = json_get(nodes_ask(socket, ASK_ALL_NODES), "nodes"),
		    query, choice, scene);
	if (!matches.count)
		return reach_fall_short(reach, "no-node",
		    format(json_string(query, "id") ? "the %s has gone or been replaced%s" :
						      "no %s is showing%s",
			locator_wording(query), locator_suggestion(nodes, query)));
	if ((matches = reach_narrow(matches, scene)).count > 1)
		return reach_fall_short((struct reach){ .rivals = matches }, "ambiguous-node",
		    "several controls match");
	reach.node = matches.items[0];
	struct node_place place = node_locate(reach.node, scene);

	if (!(reach.window = place.window))
		return reach_fall_short(reach, "no-window",
		    format("what its program says of the place of %s fits no window",
			locator_wording(reach.node)));
	reach.box = place.box;
	if (presses && node_has_state(reach.node, "disabled"))
		return reach_fall_short(
		    reach, "disabled", format("%s is disabled", locator_wording(reach.node)));
	if (is_mostly_hidden(place))
		return advise_scrolling(reach, nodes, place, scene);
	struct box shown = json_true(reach.node, "in_menu") ?
	    place.visible :
	    box_intersect(place.visible,
		box_intersect(place.window->area, scene->roots[place.window->screen].area));

	shown = box_is_empty(shown) ? place.visible : shown;
	reach.x = shown.x + shown.width / 2;
	reach.y = shown.y + shown.height / 2;
	reach = judge_windows(reach, scene);
	if (!reach.code && json_true(reach.node, "in_menu") && reach.window->role == ROLE_POPUP)
		reach.y = clear_of_arrows(reach.y, shown, reach.window->area);
	if (!reach.code && presses && !is_part_of_menus(reach.node) &&
	    find_open_menu(scene, reach.window))
		return reach_fall_short(reach, "occluded",
		    format("a menu or list is open, and a click on %s would only close it; close "
			   "it first, as with key Escape",
			locator_wording(reach.node)));
	const cJSON *interloper = reach.code || json_true(reach.node, "in_menu") ?
	    NULL :
	    find_interloper(socket, nodes, reach, place);

	if (interloper)
		return reach_fall_short(reach, "occluded",
		    format("%s would get the click that is meant for %s",
			locator_wording(interloper), locator_wording(reach.node)));
	return reach;
}
