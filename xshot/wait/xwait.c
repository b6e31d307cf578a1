/* xwait: wait for a window, or for what it shows. X events wake it. */
#include <X11/Xlib-xcb.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/attended.h"
#include "lib/x11/connection.h"
#include "lib/x11/display.h"
#include "xshot/wait/waiter.h"

static const struct syntax syntax = {
	"xwait [CONDITION] [--region X,Y,W,H] [--ignore X,Y,W,H]... [TARGET]\n"
	"CONDITION: --any, --gone, --seconds S, --stable-for S, --changed-from PNG, --text TEXT,\n"
	"        --same-as PNG|DIGEST [--tolerance N], --image PNG... [--tolerance N] "
	"[--unique]\n" TARGET_USAGE,
	TARGET_OPTIONS CAMERA_OPTIONS
	"any gone seconds= stable-for= changed-from= same-as= image= image-fd== "
	"tolerance= unique text= ocr-fd= region= ignore=",
	0
};

/* If nothing is hidden and no window has changed, the last shot needs only what was drawn since. */
static bool patch_shot(struct waiter *waiter)
{
	struct watch *watch = &waiter->watch;
	XEvent event;

	if (!waiter->shot.target || waiter->windows_changed || box_is_empty(watch->dirty) ||
	    !camera_is_plain(&waiter->camera) || watch->followed)
		return false;
	capture_freeze(&waiter->scene);
	XSync(watch->display, False);
	while (XQLength(watch->display) > 0 && XNextEvent(watch->display, &event) == 0)
		waiter->windows_changed |= !watch_note(watch, &event);
	if (!waiter->windows_changed)
		watch_patch(watch, &waiter->shot.picture);
	return !waiter->windows_changed;
}

bool waiter_shoot(struct waiter *waiter)
{
	if (patch_shot(waiter))
		return true;
	free(waiter->shot.picture.rgb);
	cJSON_Delete(waiter->shot.redactions);
	watch_rearm(&waiter->watch);
	waiter->shot = camera_shoot(&waiter->camera, target_find, waiter->region, false);
	waiter->target = waiter->shot.target;
	watch_aim(&waiter->watch, &waiter->shot, waiter->ignored);
	return waiter->target != NULL;
}

struct box waiter_place(const struct waiter *waiter, struct box box)
{
	return box_shift(box, waiter->shot.view.shown.x, waiter->shot.view.shown.y);
}

void waiter_report_match(struct waiter *waiter, struct box box)
{
	box = waiter_place(waiter, box);
	json_set(waiter->result, "match", box_json(box));
	json_set_integer(waiter->result, "x", box.x + box.width / 2);
	json_set_integer(waiter->result, "y", box.y + box.height / 2);
}

void waiter_read_duration(struct waiter *waiter, const char *option)
{
	waiter->duration = require_seconds(option, option_value(waiter->arguments, option, NULL));
	json_set_integer(waiter->parameters, "duration_ms", waiter->duration);
}

static const struct condition *choose_condition(const struct arguments *arguments)
{
	static const struct condition *const conditions[] = { &any_condition, &gone_condition,
		&seconds_condition, &stable_condition, &changed_condition, &same_condition,
		&text_condition, &image_condition, &image_condition };
	const char *const *options = WORDS("--any", "--gone", "--seconds", "--stable-for",
	    "--changed-from", "--same-as", "--text", "--image", "--image-fd");
	const char *option = option_choice(arguments, options);
	const struct condition *condition = &window_condition;

	for (size_t i = 0; i < LENGTH(conditions); i++)
		if (option == options[i])
			condition = conditions[i];
	option_choice(arguments, WORDS("--root", "--any", "--gone"));
	options_expect(arguments, 0, text_equal(option, "--image") ? SIZE_MAX : 0);
	option_needs(arguments, WORDS("--region", "--ignore"), condition->needs_pixels,
	    "--stable-for, --changed-from, --same-as, --image or --text");
	option_needs(arguments, WORDS("--unique"), condition == &image_condition, "--image");
	option_needs(arguments, WORDS("--tolerance"),
	    condition == &image_condition || condition == &same_condition, "--image or --same-as");
	return condition;
}

/* Until something has happened that a look could notice. One look answers all that is queued. */
static void await_news(struct waiter *waiter, Display *display, int64_t deadline)
{
	XEvent event;

	waiter->windows_changed = false;
	while (((!waiter->windows_changed && box_is_empty(waiter->watch.dirty)) ||
		   XQLength(display) > 0) &&
	    display_next_event(display, -1, deadline, &event) == WOKE_EVENT)
		waiter->windows_changed |= !watch_note(&waiter->watch, &event);
}

static bool wait_until(
    struct waiter *waiter, const struct condition *condition, Display *display, int64_t deadline)
{
	for (waiter->windows_changed = true;;) {
		bool last = clock_now() >= deadline;

		waiter->next_look = NO_DEADLINE;
		if (condition->look(waiter))
			return true;
		if (last)
			return false;
		await_news(waiter, display, MIN(deadline, waiter->next_look));
	}
}

static cJSON *full_result(const struct waiter *waiter)
{
	cJSON *result = waiter->target ? window_json(waiter->target) : json_object();

	json_merge(result, waiter->parameters, WORDS("condition"));
	json_set_integer(result, "waited_ms", clock_now() - waiter->started);
	json_merge(result, waiter->result, NULL);
	return result;
}

static noreturn void time_out(
    struct waiter *waiter, const struct condition *condition, int64_t timeout)
{
	const char *after = format("after %g s", (double)timeout / 1000);

	if (!waiter->target)
		target_refuse(&waiter->selection, &waiter->scene, "timeout",
		    format("had appeared %s", after));
	const char *instead = condition->explain(waiter);

	die_add_details(json_compact(full_result(waiter)));
	die(EXIT_REFUSED, "timeout", "%s, %s %s", after, window_wording(waiter->target), instead);
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const struct condition *condition = choose_condition(&arguments);
	const char *region = option_value(&arguments, "--region", NULL);
	struct waiter waiter = { .arguments = &arguments,
		.selection =
		    target_selection(&arguments, condition == &any_condition ? NULL : "main"),
		.parameters = json_object(),
		.result = json_object() };

	json_set_string(waiter.parameters, "condition", condition->name);
	if (region) {
		waiter.region = require_box("--region", region);
		json_set(waiter.parameters, "region", box_json(waiter.region));
	}
	waiter.ignored = option_boxes(&arguments, "--ignore", waiter.parameters);
	waiter.camera = camera_make(&arguments, &waiter.scene, &waiter.selection);
	if (condition->prepare)
		condition->prepare(&waiter);
	int64_t timeout = connection_timeout(&arguments, WAIT_TIMEOUT_MS + waiter.duration);

	if (waiter.duration > timeout)
		die_usage("--timeout is shorter than the time to wait");
	json_set_integer(waiter.parameters, "timeout_ms", timeout);
	attended_request("wait", waiter.parameters, timeout + condition->grace);
	waiter.started = clock_now();
	Display *display = display_open(timeout + condition->grace);

	waiter.scene = (struct scene){ .connection = XGetXCBConnection(display), .watch = true };
	if (condition->needs_pixels)
		waiter.watch = watch_make(display, &waiter.scene);
	if (!wait_until(&waiter, condition, display, waiter.started + timeout))
		time_out(&waiter, condition, timeout);
	watchdog_stop();
	json_print(full_result(&waiter));
	return EXIT_DONE;
}
