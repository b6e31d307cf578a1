/* Refusing input that was decided on by looking at something that is no longer there. */
#include "xinput/sender.h"

#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/x11/connection.h"

/* The longest that a cursor stays on, or off. */
enum { BLINK_MS = 1300 };

static PER_COMMAND const char *digest;
static PER_COMMAND struct picture reference;

void frame_describe(const struct arguments *arguments, cJSON *parameters)
{
	const char *path = option_value(arguments, "--if-pixels", NULL);
	FILE *stream = path ? fdopen(open_input(path), "r") : NULL;

	digest = option_value(arguments, "--if-frame", NULL);
	if (path) {
		connection_prepare(&(struct confinement){ 0 });
		if (!stream || !ppm_read(stream, &reference))
			die(EXIT_USAGE, "bad-image", "%s holds no picture", path);
	}
	if (digest || path)
		json_set_string(
		    parameters, "if_frame", digest ? digest : picture_digest(&reference).text);
}

static noreturn void refuse(const struct sender *sender, struct box change, const char *how)
{
	cJSON *details = json_object();

	json_set(details, "changed", box_json_or_null(change));
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "stale-frame", "%s %s%s%s; nothing was sent, so look again",
	    window_wording(sender->target), how, box_is_empty(change) ? "" : ", at ",
	    box_is_empty(change) ? "" : box_wording(change));
}

static struct box find_change(const struct sender *sender, const struct shot *shot)
{
	struct picture before = picture_crop(&reference, picture_box(&reference));
	struct boxes blind = shot_blind_spots(shot, sender->ignored);

	picture_blank_all(&before, blind);
	picture_blank_all(&shot->picture, blind);
	struct box change = picture_difference(&before, &shot->picture);

	free(before.rgb);
	return change;
}

static void await_drawing(struct sender *sender, int64_t deadline)
{
	XEvent event;

	while (box_is_empty(sender->watch.dirty) && sender_next_event(sender, deadline, &event))
		continue;
}

/* A thin line is taken for a cursor at once, since some stop blinking. A block must blink back. */
void frame_require(struct sender *sender)
{
	struct window_choice choice = sender_own_choice(sender);
	struct scene scene = { .connection = sender->scene.connection };

	if (!digest && !reference.rgb)
		return;
	struct camera camera = camera_make(sender->arguments, &scene, &choice);

	for (int64_t deadline = clock_now() + BLINK_MS;;) {
		if (!digest)
			sender_watch(sender);
		struct shot shot = camera_shoot(&camera, target_require, (struct box){ 0 }, false);

		if (digest && strcasecmp(digest, picture_digest(&shot.picture).text) != 0)
			refuse(sender, (struct box){ 0 }, "no longer has that pixel digest");
		struct box change = digest ? (struct box){ 0 } : find_change(sender, &shot);

		if (box_is_empty(change) || is_cursor_line(change))
			return;
		if (!is_cursor_sized(change) || clock_now() >= deadline)
			refuse(sender, box_shift(change, shot.view.shown.x, shot.view.shown.y),
			    "differs from that picture");
		watch_aim(&sender->watch, &shot, sender->ignored);
		free(shot.picture.rgb);
		await_drawing(sender, deadline);
	}
}

void frame_require_same_windows(const struct sender *sender)
{
	const struct scene *before = &sender->scene;
	struct scene now = { .connection = before->connection };

	scene_read(&now);
	bool same = now.count == before->count;

	for (size_t i = 0; same && i < now.count; i++)
		same = now.windows[i].id == before->windows[i].id &&
		    box_equal(now.windows[i].area, before->windows[i].area);
	if (!same)
		refuse(sender, (struct box){ 0 },
		    "has moved, or the windows around it have changed, since this was proposed");
}
