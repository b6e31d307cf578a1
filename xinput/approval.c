/* Holding input to the picture on which a person approved it. */
#include "xinput/sender.h"

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/x11/connection.h"

/* Around a point: a wide button with its label, and the lines above and below it. */
enum { REACH_ACROSS = 160, REACH_DOWN = 48 };
/* The longest that a cursor stays on, or off. */
enum { BLINK_MS = 1300 };

static PER_COMMAND struct picture approved;
static PER_COMMAND struct boxes regions;

void approval_read(const struct arguments *arguments)
{
	int descriptor = option_descriptor(arguments, "--approved-fd", false);

	if (descriptor < 0)
		return;
	connection_prepare(&(struct confinement){ 0 });
	FILE *stream = fdopen(descriptor, "r");

	if (!stream || !ppm_read(stream, &approved))
		die(EXIT_USAGE, "bad-image", "descriptor %d holds no picture", descriptor);
}

static void add_region(struct box box)
{
	box = box_intersect(box, picture_box(&approved));
	if (!box_is_empty(box))
		boxes_add(&regions, box);
}

void approval_add_point(const struct sender *sender, int x, int y)
{
	add_region(box_shift((struct box){ x, y, 2 * REACH_ACROSS, 2 * REACH_DOWN },
	    sender->target->area.x - REACH_ACROSS, sender->target->area.y - REACH_DOWN));
}

void approval_describe(const struct sender *sender, cJSON *intent)
{
	if (!approved.rgb)
		return;
	/* Keys have no point. Anything in their window may decide what they do. */
	if (!regions.count) {
		const struct window *listener = focus_listener(sender);

		add_region((listener ? listener : sender->target)->area);
	}
	cJSON *listed = json_set(intent, "approval_regions", json_array());

	for (size_t i = 0; i < regions.count; i++)
		json_append(listed, box_json(regions.items[i]));
}

static struct box find_change(const struct shot *shot, struct boxes ignored)
{
	struct boxes blind = shot_blind_spots(shot, ignored);
	struct box change = { 0 };

	if (!box_equal(picture_box(&approved), picture_box(&shot->picture)))
		return picture_box(&shot->picture);
	struct picture before = picture_crop(&approved, picture_box(&approved));

	picture_blank_all(&before, blind);
	picture_blank_all(&shot->picture, blind);
	for (const struct box *box = regions.items; box < regions.items + regions.count; box++) {
		struct picture then = picture_crop(&before, *box),
			       now = picture_crop(&shot->picture, *box);

		change =
		    box_union(change, box_shift(picture_difference(&then, &now), box->x, box->y));
		free(then.rgb);
		free(now.rgb);
	}
	free(before.rgb);
	return change;
}

static struct boxes ignored_on_screen(const struct sender *sender)
{
	struct boxes ignored = { 0 };

	for (size_t i = 0; i < sender->ignored.count; i++)
		boxes_add(&ignored,
		    box_shift(
			sender->ignored.items[i], sender->target->area.x, sender->target->area.y));
	return ignored;
}

static noreturn void refuse(struct box change)
{
	cJSON *details = json_object();

	json_set(details, "changed", box_json(change));
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "stale-frame",
	    "at %s the screen differs from the picture that was taken for approval; nothing was "
	    "sent, so look again",
	    box_wording(change));
}

/* As with --if-frame, a thin line is taken for a cursor, and a block must blink back. */
void approval_require(struct sender *sender)
{
	struct window_choice choice = sender_own_choice(sender);
	struct scene scene = { .connection = sender->scene.connection };
	struct boxes ignored = ignored_on_screen(sender);
	XEvent event;

	if (!approved.rgb)
		return;
	choice.root = true;
	choice.id = sender->scene.roots[choice.screen].id;
	struct camera camera = camera_make(sender->arguments, &scene, &choice);

	for (int64_t deadline = clock_now() + BLINK_MS;;) {
		sender_watch(sender);
		struct shot shot = camera_shoot(&camera, target_require, (struct box){ 0 }, false);
		struct box change = find_change(&shot, ignored);

		if (box_is_empty(change) || is_cursor_line(change))
			return;
		if (!is_cursor_sized(change) || clock_now() >= deadline)
			refuse(change);
		watch_aim(&sender->watch, &shot, ignored);
		free(shot.picture.rgb);
		while (box_is_empty(sender->watch.dirty) &&
		    sender_next_event(sender, deadline, &event))
			continue;
	}
}
