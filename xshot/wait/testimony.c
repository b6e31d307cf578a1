/* What the controls in a shot say that they show. */
#include "xshot/wait/reading.h"

#include "lib/base/text.h"
#include "lib/x11/nodes.h"

static bool is_in_shot(const struct waiter *waiter, const struct window *window)
{
	return window == waiter->target ||
	    (window && waiter->target->role == ROLE_ROOT &&
		window->screen == waiter->target->screen);
}

static const char *unless_empty(const char *text)
{
	return text && *text ? text : NULL;
}

static bool is_combo_box(const cJSON *node)
{
	return text_equal(json_string(node, "role"), "combo box");
}

/* Qt says that a combo box's options are showing even while it is closed. */
static bool is_folded_away(
    const cJSON *node, const struct scene *scene, const struct window *window)
{
	if (node_has_state(node, "editable"))
		return false;
	for (size_t i = 0; i < scene->count; i++)
		if (target_owns_popup(scene, window, &scene->windows[i]))
			return false;
	while ((node = node_parent(node)))
		if (is_combo_box(node))
			return !node_has_state(node, "expanded");
	return false;
}

static void hear_node(struct testimony *testimony, const struct waiter *waiter, const cJSON *node)
{
	const char *name = unless_empty(json_string(node, "name")),
		   *text = unless_empty(json_string(node, "text")),
		   *choice = is_combo_box(node) ? unless_empty(json_string(node, "value")) : NULL;
	struct node_place place = node_locate(node, &waiter->scene);
	struct box area = waiter->watch.area;
	struct box box = box_shift(box_intersect(place.visible, area), -area.x, -area.y);
	const char *shown = text ? text : choice;

	if (!shown && !node_has_state(node, "editable"))
		shown = name;
	if ((!shown && !name) || !is_in_shot(waiter, place.window))
		return;
	testimony->answered[place.window - waiter->scene.windows] = true;
	if (box_is_empty(box) || boxes_meet(waiter->watch.stillness.ignored, box) ||
	    is_folded_away(node, &waiter->scene, place.window))
		return;
	if (shown)
		pieces_add(&testimony->shown, shown, box, node);
	if (name && !text_equal(name, shown))
		pieces_add(&testimony->names, name, box, node);
}

struct testimony testimony_take(const struct waiter *waiter)
{
	struct testimony testimony = { .answered =
					   allocate(waiter->scene.count + 1, sizeof(bool)) };

	if (waiter->camera.a11y >= 0)
		testimony.nodes = nodes_read_with_text(waiter->camera.a11y);
	/* A top-level's name is its title, which is not in the picture. */
	json_each (node, testimony.nodes)
		if (json_integer(node, "depth", 0) > 0)
			hear_node(&testimony, waiter, node);
	return testimony;
}

void testimony_free(struct testimony *testimony)
{
	cJSON_Delete(testimony->nodes);
	free(testimony->shown.items);
	free(testimony->names.items);
	free(testimony->answered);
	*testimony = (struct testimony){ 0 };
}

/* A menu's items are in the tree of the window that it belongs to. */
static bool speaks_for(
    const struct testimony *testimony, const struct scene *scene, const struct window *window)
{
	for (size_t i = 0; i < scene->count; i++)
		if (testimony->answered[i] &&
		    (window == &scene->windows[i] ||
			target_owns_popup(scene, &scene->windows[i], window)))
			return true;
	return false;
}

bool testimony_covers(
    const struct testimony *testimony, const struct waiter *waiter, struct box box)
{
	const struct scene *scene = &waiter->scene;
	const struct window *top = NULL;

	if (waiter->target->role != ROLE_ROOT)
		return speaks_for(testimony, scene, waiter->target);
	box = box_shift(box, waiter->watch.area.x, waiter->watch.area.y);
	for (size_t i = 0; i < scene->count; i++)
		if (is_in_shot(waiter, &scene->windows[i]) &&
		    box_contains(
			scene->windows[i].outline, box.x + box.width / 2, box.y + box.height / 2))
			top = &scene->windows[i];
	return top && speaks_for(testimony, scene, top);
}

bool testimony_is_complete(const struct testimony *testimony, const struct waiter *waiter)
{
	const struct scene *scene = &waiter->scene;

	for (size_t i = 0; i < scene->count; i++)
		if (is_in_shot(waiter, &scene->windows[i]) &&
		    !speaks_for(testimony, scene, &scene->windows[i]))
			return false;
	return true;
}
