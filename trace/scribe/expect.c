/* The hot key: an expectation of what is under the pointer. */
#include "trace/scribe/scribe.h"

#include <string.h>

enum { VALUE_LIMIT = 4000, REGION_WIDTH = 160, REGION_HEIGHT = 48 };

static const char *value_of(const cJSON *node)
{
	const char *value = json_string(node, "value");

	return value && strlen(value) <= VALUE_LIMIT ? copy_string(value) : NULL;
}

/* False if the tree has nothing to say of that place. */
static bool word_control(const struct scribe *scribe, struct draft *draft, const cJSON *node)
{
	bool toggles = node_has_role(node,
	    WORDS("check box", "radio button", "switch", "check menu item", "radio menu item"));
	bool says = node && json_integer(node, "depth", 0) > 0 &&
	    (value_of(node) || toggles || *json_string(node, "name"));
	struct list locator = name_node(scribe->nodes, says ? node : NULL);

	if (!locator.count)
		return false;
	draft->by_locator = true;
	LIST_ADD(&draft->words, "expect", "node");
	list_extend(&draft->words, locator.items);
	if (toggles)
		LIST_ADD(&draft->words, node_has_state(node, "checked") ? "--state" : "--not-state",
		    "checked");
	else
		list_add_option(&draft->words, "--value", value_of(node));
	return true;
}

/* The pointer goes there first, since a program may draw differently under it. */
static void write_picture(struct scribe *scribe, struct draft *draft)
{
	struct picture screen = look_picture(scribe);
	struct box area = draft->place.area;
	struct box part = box_intersect(box_intersect(area, picture_box(&screen)),
	    (struct box){ scribe->x - REGION_WIDTH / 2, scribe->y - REGION_HEIGHT / 2, REGION_WIDTH,
		REGION_HEIGHT });
	struct draft move = *draft;

	if (box_contains(part, scribe->x, scribe->y)) {
		LIST_ADD(&move.words, "mouse", "move", format("%d", scribe->x - area.x),
		    format("%d", scribe->y - area.y));
		lines_write(scribe, &move);
		draft->picture = picture_crop(&screen, part);
		LIST_ADD(&draft->words, "expect", "image", PICTURE_WORD, "--region",
		    box_wording(box_shift(part, -area.x, -area.y)));
		lines_write(scribe, draft);
	}
	free(draft->picture.rgb);
	free(screen.rgb);
}

void expect_under_pointer(struct scribe *scribe)
{
	look(scribe);
	lines_flush(scribe);
	const struct window *window = look_under_pointer(scribe);
	const cJSON *node = node_at(scribe->nodes, &scribe->scene, window, scribe->x, scribe->y);
	struct draft draft = { NO_DRAFT, .place = look_place(scribe, window) };

	if (word_control(scribe, &draft, node_to_press(node) ? node_to_press(node) : node))
		lines_write(scribe, &draft);
	else
		write_picture(scribe, &draft);
}
