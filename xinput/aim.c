/* From a locator to a window and a point in it. Any waiting and scrolling has been done before. */
#include "xinput/sender.h"

#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/x11/reach.h"

void aim_at_node(struct sender *sender, const cJSON *query, int *x, int *y)
{
	struct window_choice choice = arguments_name_window(sender->arguments) ?
	    sender->choice :
	    choice_at(&sender->choice, NULL);
	bool presses = !text_equal(sender->arguments->operands.items[0], "move");
	struct reach reach =
	    reach_control(nodes_socket(sender->arguments), query, &choice, &sender->scene, presses);

	if (reach.rivals.count)
		locator_require_one(reach.rivals, query);
	if (reach.window) {
		sender_aim(sender, reach.window);
		*x = reach.x - reach.window->area.x;
		*y = reach.y - reach.window->area.y;
	}
	if (reach.cover)
		sender_refuse_occluded(sender, reach.cover, *x, *y);
	if (reach.code)
		die(EXIT_REFUSED, reach.code, "%s", reach.problem);
	json_set(sender->result, "node", node_found_by(reach.node, query));
}
