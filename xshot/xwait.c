/* xwait: wait for a window, or for its pixels to change or come to rest. X events wake it. */
#include <X11/Xlib-xcb.h>
#include <X11/extensions/Xdamage.h>
#include <stdlib.h>
#include <sys/param.h>

#include "lib/attended.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/privilege.h"
#include "lib/text.h"
#include "xinput/connection.h"
#include "xinput/display.h"
#include "xshot/camera.h"

enum { WAIT_MS = 30000, SERVER_GRACE_MS = 1000 };

enum condition { WINDOW, ANY_WINDOW, GONE, SECONDS, STABLE, CHANGED };

static const struct syntax syntax = {
	"xwait [--any | --gone | --seconds S | --stable-for S | --changed-from PNG] [--region "
	"X,Y,W,H] [TARGET]\n" TARGET_USAGE,
	TARGET_OPTIONS CAMERA_OPTIONS "any gone seconds= stable-for= changed-from= region=", 0
};

struct waiter {
	enum condition condition;
	struct selection selection;
	struct box region;
	int64_t duration, timeout;
	cJSON *parameters;

	Display *display;
	struct scene scene;
	struct camera camera;
	const struct window *target; /* at the last look, or NULL */
	struct picture frame;	     /* the reference, or the last that was seen */
	struct box change;	     /* how the last look differed from the frame before */
	int damage_event;
	Damage *damage; /* one a screen */
};

static void read_condition(struct waiter *waiter, const struct arguments *arguments)
{
	static const char *const options[] = { "--any", "--gone", "--seconds", "--stable-for",
		"--changed-from", NULL };
	const char *option = option_choice(arguments, options);
	const char *value = option ? option_value(arguments, option, NULL) : NULL;
	const char *region = option_value(arguments, "--region", NULL);

	for (int i = 0; options[i]; i++)
		if (option == options[i])
			waiter->condition = (enum condition)(ANY_WINDOW + i);
	json_set_string(waiter->parameters, "condition", option ? option + 2 : "window");
	if (waiter->condition == SECONDS || waiter->condition == STABLE) {
		waiter->duration = require_seconds(option, value);
		json_set_integer(waiter->parameters, "duration_ms", waiter->duration);
	}
	if (waiter->condition == CHANGED) {
		struct buffer file = read_input(value, PNG_FILE_LIMIT, "the picture");

		drop_capabilities();
		waiter->frame = png_decode(&file, "the file of --changed-from");
		json_set_string(
		    waiter->parameters, "pixel_sha256", picture_digest(&waiter->frame).text);
	}
	if (region && waiter->condition < STABLE)
		die_usage("--region needs --stable-for or --changed-from");
	if (region) {
		waiter->region = require_box("--region", region);
		json_set(waiter->parameters, "region", box_json(waiter->region));
	}
	waiter->timeout = connection_timeout(arguments, WAIT_MS + waiter->duration);
	json_set_integer(waiter->parameters, "timeout_ms", waiter->timeout);
}

static void watch_pixels(struct waiter *waiter)
{
	int screens = ScreenCount(waiter->display), error_base;

	if (!XDamageQueryExtension(waiter->display, &waiter->damage_event, &error_base))
		die(EXIT_REFUSED, "unsupported", "the X server has no DAMAGE extension");
	waiter->damage_event += XDamageNotify;
	waiter->damage = allocate((size_t)screens, sizeof(*waiter->damage));
	for (int i = 0; i < screens; i++)
		waiter->damage[i] = XDamageCreate(
		    waiter->display, RootWindow(waiter->display, i), XDamageReportBoundingBox);
}

/* Menus and splash screens do not count as a program's window, unless they are asked for. */
static const struct window *find_any(struct waiter *waiter)
{
	const struct selection *selection = &waiter->selection;

	target_classify(selection, &waiter->scene);
	for (size_t i = 0; i < waiter->scene.count; i++) {
		const struct window *window = &waiter->scene.windows[i];

		if (target_matches(selection, window) &&
		    (selection->kind || selection->title || selection->id ||
			window->role <= ROLE_DIALOG))
			return window;
	}
	return NULL;
}

/* Programs repaint without changing anything, so damage is only a reason to compare. */
static void look_at_pixels(struct waiter *waiter)
{
	for (int i = 0; i < ScreenCount(waiter->display); i++)
		XDamageSubtract(waiter->display, waiter->damage[i], None, None);
	struct shot shot = camera_shoot(&waiter->camera, target_find, waiter->region, false);

	cJSON_Delete(shot.redactions);
	waiter->target = shot.target;
	waiter->change = (struct box){ 0 };
	if (!shot.target)
		return;
	waiter->change = picture_difference(&waiter->frame, &shot.picture);
	free(waiter->frame.rgb);
	waiter->frame = shot.picture;
}

static void look(struct waiter *waiter)
{
	if (waiter->condition >= STABLE) {
		look_at_pixels(waiter);
		return;
	}
	scene_read(&waiter->scene);
	waiter->target = waiter->condition == WINDOW ?
	    target_find(&waiter->selection, &waiter->scene) :
	    find_any(waiter);
}

static bool is_news(const struct waiter *waiter, const XEvent *event)
{
	if (event->type != waiter->damage_event)
		return waiter->condition != SECONDS;
	XRectangle area = ((const XDamageNotifyEvent *)event)->area;

	return waiter->target &&
	    !box_is_empty(box_intersect(
		waiter->target->area, (struct box){ area.x, area.y, area.width, area.height }));
}

/* False if the deadline comes first. One look will answer everything that is queued. */
static bool await_news(const struct waiter *waiter, int64_t deadline)
{
	XEvent event;

	do {
		if (display_next_event(waiter->display, -1, deadline, &event) != WOKE_EVENT)
			return false;
	} while (!is_news(waiter, &event));
	while (XQLength(waiter->display) > 0)
		XNextEvent(waiter->display, &event);
	return true;
}

static bool wait_until(struct waiter *waiter, int64_t deadline)
{
	int64_t rest_ends = NO_DEADLINE;

	for (bool last = false;;) {
		int64_t now = clock_now();

		look(waiter);
		bool changed = !box_is_empty(waiter->change);

		if (waiter->condition == STABLE && !waiter->target)
			rest_ends = NO_DEADLINE;
		else if (waiter->condition == STABLE && (changed || rest_ends == NO_DEADLINE))
			rest_ends = clock_now() + waiter->duration;
		const bool met[] = { [WINDOW] = waiter->target,
			[ANY_WINDOW] = waiter->target,
			[GONE] = !waiter->target,
			[STABLE] = now >= rest_ends,
			[CHANGED] = changed };

		if (met[waiter->condition])
			return true;
		if (last)
			return false;
		await_news(waiter, MIN(deadline, rest_ends));
		last = clock_now() >= deadline;
	}
}

static noreturn void time_out(const struct waiter *waiter)
{
	const char *after = format("after %g s", (double)waiter->timeout / 1000);

	if (!waiter->target)
		target_refuse(&waiter->selection, &waiter->scene, "timeout",
		    format("had appeared %s", after));
	die_add_details(json_compact(window_json(waiter->target)));
	die(EXIT_REFUSED, "timeout", "%s %s %s", window_wording(waiter->target),
	    waiter->condition == GONE	     ? "was still there" :
		waiter->condition == CHANGED ? "had not changed" :
					       "had not come to rest",
	    after);
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct waiter waiter = { .parameters = json_object(), .damage_event = -1 };

	options_expect(&arguments, 0, 0);
	option_choice(&arguments, WORDS("--root", "--any", "--gone"));
	read_condition(&waiter, &arguments);
	waiter.selection =
	    target_selection(&arguments, waiter.condition == ANY_WINDOW ? NULL : "main");
	waiter.camera = camera_make(&arguments, &waiter.scene, &waiter.selection);
	if (waiter.duration > waiter.timeout)
		die_usage("--timeout is shorter than the time to wait");
	int64_t started = clock_now();

	attended_request("wait", waiter.parameters, waiter.timeout + SERVER_GRACE_MS);
	waiter.display = display_open(waiter.timeout + SERVER_GRACE_MS);
	waiter.scene =
	    (struct scene){ .connection = XGetXCBConnection(waiter.display), .watch = true };
	if (waiter.condition >= STABLE)
		watch_pixels(&waiter);
	if (waiter.condition == SECONDS)
		await_news(&waiter, started + waiter.duration + 1);
	else if (!wait_until(&waiter, started + waiter.timeout))
		time_out(&waiter);
	watchdog_stop();

	cJSON *result = waiter.target ? window_json(waiter.target) : json_object();

	json_merge(result, waiter.parameters, WORDS("condition"));
	json_set_integer(result, "waited_ms", clock_now() - started);
	if (waiter.condition >= STABLE)
		json_set_string(result, "pixel_sha256", picture_digest(&waiter.frame).text);
	if (waiter.condition == CHANGED)
		json_set(result, "changed", box_json(waiter.change));
	json_print(result);
	return EXIT_DONE;
}
