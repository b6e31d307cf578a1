/* From a role and a name to a window and a point in it. */
#include "xinput/sender.h"

#include "lib/base/die.h"
#include "lib/x11/nodes.h"

static bool names_a_window(const struct arguments *arguments)
{
	for (const char *const *option = WORDS("--window-kind", "--title", "--window"); *option;
	     option++)
		if (option_given(arguments, *option))
			return true;
	return false;
}

/* Those in the window that the arguments name, if they name one. */
static cJSON *candidates(struct sender *sender, const cJSON *query)
{
	cJSON *nodes = nodes_select(nodes_read(nodes_socket(sender->arguments)), query),
	      *kept = json_array();

	/* Afresh, since the answer took a while. */
	scene_read(&sender->scene);
	target_classify(&sender->choice, &sender->scene);
	if (!names_a_window(sender->arguments))
		return nodes;
	const struct window *chosen = target_require(&sender->choice, &sender->scene);

	json_each (node, nodes)
		if (node_locate(node, &sender->scene).window == chosen)
			json_append(kept, json_copy(node));
	return kept;
}

void aim_at_node(struct sender *sender, const cJSON *query, int *x, int *y)
{
	cJSON *node = json_copy(nodes_only(candidates(sender, query), query));
	struct node_place place = node_locate(node, &sender->scene);
	struct box middle = { place.box.x + place.box.width / 2, place.box.y + place.box.height / 2,
		1, 1 };
	const struct window *top = NULL;

	if (!place.window)
		die(EXIT_REFUSED, "no-window", "cannot tell where on the screen %s is",
		    nodes_wording(node));
	for (const struct window *cover = NULL;
	     (cover = target_next_cover(&sender->scene, place.window, middle, cover));)
		top = cover;
	/* A menu's items are in its window's tree, but lie in a popup. Any other control is under
	 * it. */
	bool in_popup = top && json_true(node, "in_menu") &&
	    target_owns_popup(&sender->scene, place.window, top) &&
	    box_equal(box_intersect(top->area, place.box),
		box_intersect(sender->scene.roots[top->screen].area, place.box));

	sender_aim(sender, in_popup ? top : place.window);
	*x = middle.x - sender->target->area.x;
	*y = middle.y - sender->target->area.y;
	if (top && !in_popup)
		sender_refuse_occluded(sender, top, *x, *y);
	json_set_bool(json_set(sender->result, "node", node), "self_reported", true);
}
