/* Waiting, after input, until the screen has come to rest; and saying where it changed. */
#include "xinput/sender.h"

#include "lib/base/clock.h"
#include "lib/base/die.h"

static PER_COMMAND struct {
	bool asked;
	int64_t quiet, limit;
	struct scene scene;
	struct window_choice screen;
	struct camera camera;
} settling;

int64_t settle_expect(const cJSON *parameters)
{
	const cJSON *asked = json_get(parameters, "settle");

	settling.asked = asked != NULL;
	settling.quiet = json_integer(asked, "for_ms", USUAL_REST_MS);
	settling.limit = json_integer(asked, "timeout_ms", 0);
	return asked ? settling.limit + LOOK_MS : 0;
}

static struct shot shoot_screen(void)
{
	return camera_shoot(&settling.camera, target_require, (struct box){ 0 }, false);
}

/* All of the screen, since what input brings about may open anywhere. */
static void watch_screen(struct sender *sender, const struct arguments *privacy)
{
	struct box origin = sender->target->area;
	struct boxes ignored = { 0 };

	settling.scene.connection = sender->scene.connection;
	settling.screen = choice_at(&sender->choice, NULL);
	settling.screen.root = true;
	settling.screen.screen = sender->target->screen;
	settling.camera = camera_make(privacy, &settling.scene, &settling.screen);
	for (size_t i = 0; i < sender->ignored.count; i++)
		boxes_add(&ignored, box_shift(sender->ignored.items[i], origin.x, origin.y));
	sender_watch(sender);
	struct shot shot = shoot_screen();

	watch_take(&sender->watch, &shot, ignored);
	sender->watch.keeps_original = true;
}

void settle_begin(struct sender *sender)
{
	if (!settling.asked)
		return;
	/* As it stands if the input ends the program, and the server with it. */
	json_set_bool(sender->result, "settled", false);
	idle_begin(settling.limit / 2);
	watch_screen(sender, sender->arguments);
}

/* The target; or, as when a dialog has closed, the topmost window that can answer. */
static const struct window *find_respondent(const struct sender *sender)
{
	const struct window *found = NULL;

	scene_read(&settling.scene);
	for (size_t i = 0; i < settling.scene.count; i++) {
		const struct window *window = &settling.scene.windows[i];

		if (window->id == sender->target->id && window->role != ROLE_POPUP)
			return window;
		if (barrier_is_possible(window) && window->role <= ROLE_DIALOG)
			found = window;
	}
	return found;
}

/* Returns how long the program took to get through its input, or as long as we could wait. */
static int64_t await_program(struct sender *sender, int64_t deadline)
{
	const struct window *respondent = find_respondent(sender);
	int64_t asked = clock_now();

	barrier_pass(sender, respondent, deadline);
	idle_await(sender);
	return clock_now() - asked;
}

static bool is_as_before(const struct watch *watch, struct box box)
{
	struct picture now = picture_crop(&watch->stillness.frame, box);
	bool same = box_is_empty(picture_difference_at(&watch->original, box.x, box.y, &now));

	free(now.rgb);
	return same;
}

/* A thin line that goes back to what was there before the input is a new cursor's first blink. */
static void take_in_changes(struct watch *watch)
{
	int64_t changed_at = watch->changed_at;

	watch_update(watch);
	if (watch->changed_at != changed_at && is_cursor_line(watch->last_change) &&
	    is_as_before(watch, watch->last_change))
		watch->changed_at = changed_at;
}

static void await_quiet(struct sender *sender, int64_t since, int64_t deadline)
{
	struct watch *watch = &sender->watch;
	XEvent event;

	do {
		while (XQLength(sender->display) > 0 && sender_next_event(sender, deadline, &event))
			continue;
		take_in_changes(watch);
	} while (sender_next_event(
	    sender, MIN(deadline, MAX(since, watch->changed_at) + settling.quiet), &event));
}

/* A still screen may only mean a busy program, so it is asked before the time and after it. */
static bool await_rest(struct sender *sender, int64_t deadline)
{
	await_program(sender, deadline);
	while (clock_now() < deadline) {
		int64_t since = clock_now();

		await_quiet(sender, since, deadline);
		int64_t still_since = sender->watch.changed_at;

		if (clock_now() < MAX(since, still_since) + settling.quiet)
			continue;
		int64_t delay = await_program(sender, deadline + settling.quiet + 1);

		take_in_changes(&sender->watch);
		if (sender->watch.changed_at == still_since && delay <= MAX(settling.quiet / 2, 20))
			return true;
	}
	return false;
}

void settle_briefly(struct sender *sender, int64_t milliseconds)
{
	/* No box is reported, so there is nothing to hide. */
	if (!sender->watch.keeps_original)
		watch_screen(sender, &(struct arguments){ 0 });
	await_rest(sender, MIN(clock_now() + milliseconds, sender->deadline));
}

static struct box find_change(const struct sender *sender)
{
	const struct watch *watch = &sender->watch;
	const struct picture *frame = &watch->stillness.frame,
			     *before = watch->original.rgb ? &watch->original : frame;
	/* What is sensitive may have moved, and even a box around it could tell its length. */
	struct picture after = camera_is_plain(&settling.camera) ? *frame : shoot_screen().picture;

	stillness_mask(&watch->stillness, before);
	stillness_mask(&watch->stillness, &after);
	struct box change = picture_difference(before, &after);

	if (after.rgb != frame->rgb)
		free(after.rgb);
	return change;
}

static bool has_closed(const struct window *target)
{
	for (size_t i = 0; i < settling.scene.count; i++)
		if (settling.scene.windows[i].id == target->id)
			return false;
	return target->role != ROLE_ROOT;
}

static cJSON *describe_box(const struct sender *sender, struct box box)
{
	return box_json_or_null(box_shift(box, -sender->target->area.x, -sender->target->area.y));
}

void settle_finish(struct sender *sender)
{
	if (!settling.asked)
		return;
	int64_t started = clock_now();
	bool secret = option_given(sender->arguments, "--secret");

	sender->deadline = NO_DEADLINE;
	watchdog_start(settling.limit + LOOK_MS,
	    "the input was sent, but then the X server stopped answering");
	bool settled = await_rest(sender, started + settling.limit);
	struct box last = sender->watch.last_change;

	json_set_bool(sender->result, "settled", settled);
	json_set_integer(sender->result, "settle_ms", clock_now() - started);
	json_set_bool(sender->result, "window_closed", has_closed(sender->target));
	if (!secret)
		json_set(sender->result, "changed", describe_box(sender, find_change(sender)));
	if (settled || option_given(sender->arguments, "--try-settle"))
		return;
	die_add_details(json_compact(sender->result));
	die(EXIT_REFUSED, "timeout", "the input was sent, but after %g s %s",
	    (double)settling.limit / 1000,
	    secret || box_is_empty(last) ||
		    sender->watch.changed_at < clock_now() - 2 * settling.quiet ?
		"the program was still busy" :
		format("the screen was still changing, last at %s; see --ignore",
		    box_wording(box_from_json(describe_box(sender, last)))));
}
