/* What input can be made to depend on: controls that exist, and pixels that are seen just now. */
#include "xinput/sender.h"

#include <string.h>

#include "lib/base/die.h"
#include "lib/x11/camera.h"
#include "lib/x11/nodes.h"

void conditions_describe(const struct arguments *arguments, cJSON *parameters)
{
	cJSON *nodes = option_objects(arguments, "--require-node"),
	      *anchors = option_objects(arguments, "--anchor");

	json_each (anchor, anchors)
		if (box_is_empty(box_from_json(anchor)) || !json_string(anchor, "pixel_sha256"))
			die_usage("--anchor needs x, y, width, height and pixel_sha256");
	if (json_first(nodes))
		json_set(parameters, "required_nodes", nodes);
	if (json_first(anchors))
		json_set(parameters, "anchors", anchors);
}

/* The anchor's own window if it names one, else the target. */
static struct window_choice anchor_choice(const struct sender *sender, const cJSON *anchor)
{
	struct window_choice choice = choice_at(&sender->choice, anchor);

	return choice.kind || choice.title ? choice : sender_own_choice(sender);
}

static void require_anchor(const struct sender *sender, const cJSON *anchor)
{
	struct window_choice choice = anchor_choice(sender, anchor);
	struct scene scene = { .connection = sender->scene.connection };
	struct camera camera = camera_make(sender->arguments, &scene, &choice);
	struct box box = box_from_json(anchor);

	/* The whole window, since it may have become too small to hold the anchor at all. */
	struct shot shot = camera_shoot(&camera, target_require, (struct box){ 0 }, false);
	struct box in_picture = box_shift(box, -shot.view.shown.x, -shot.view.shown.y);

	/* Blanked pixels would match whatever is really there. */
	json_each (blank, shot.redactions)
		if (!box_is_empty(box_intersect(in_picture, box_from_json(blank))))
			die(EXIT_REFUSED, "no-anchor",
			    "the anchor at %d,%d overlaps a sensitive region, so it cannot be seen",
			    box.x, box.y);
	if (box_equal(box_intersect(box, shot.view.shown), box)) {
		struct picture seen = picture_crop(&shot.picture, in_picture);

		if (strcasecmp(picture_digest(&seen).text, json_string(anchor, "pixel_sha256")) ==
		    0)
			return;
	}
	const struct window *cover = target_next_cover(
	    &scene, shot.target, box_shift(box, shot.target->area.x, shot.target->area.y), NULL);
	cJSON *details = json_object();

	json_set(details, "covered_by", cover ? window_json(cover) : json_text(NULL));
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "no-anchor", "%s does not show the anchor at %d,%d%s; nothing was sent",
	    window_wording(shot.target), box.x, box.y,
	    cover ? format(", where %s lies over it", window_wording(cover)) : "");
}

void conditions_require(struct sender *sender)
{
	const cJSON *queries = option_objects(sender->arguments, "--require-node");
	const cJSON *nodes =
	    json_first(queries) ? nodes_read(nodes_socket(sender->arguments)) : NULL;

	json_each (query, queries)
		locator_only(nodes, query);
	/* Last, so that the frame is as fresh as it can be. */
	json_each (anchor, option_objects(sender->arguments, "--anchor"))
		require_anchor(sender, anchor);
	frame_require(sender);
}
