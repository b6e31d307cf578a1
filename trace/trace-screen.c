/*
 * trace-screen: say when the screens have been drawn on, and give what changed when asked.
 * recordctl decides when to ask and what to keep. All pixels come through the redacting camera.
 */
#include <X11/Xlib-xcb.h>
#include <X11/extensions/Xdamage.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/helper.h"
#include "lib/base/text.h"
#include "lib/x11/camera.h"
#include "lib/x11/connection.h"
#include "lib/x11/display.h"
#include "trace/patches.h"
#include "trace/questions.h"

/* A place that a sensitive one has left may hold its pixels until a program repaints there. */
enum { LINGER_MS = 300 };

static const struct syntax syntax = {
	"trace-screen [--define-kind KIND=REGEX]... [--sensitive JSON]... [A11Y-SERVER [ARG...]]",
	"define-kind= sensitive=", .command_at = 1
};

struct screen {
	Damage damage;
	struct box dirty;
	struct picture picture; /* as it was last given */
	struct boxes changed;	/* by the shot that is being taken */
	cJSON *redactions;	/* of the last shot */
	struct boxes lingering;
	int64_t lingers_until;
};

struct tracer {
	Display *display;
	struct scene scene;
	struct window_choice choice;
	struct camera camera;
	int damage_event, screen_count;
	struct screen *screens;
	bool told; /* that something has changed since the last answer */
};

static void follow_damage(struct tracer *tracer)
{
	int unused;

	if (!XDamageQueryExtension(tracer->display, &tracer->damage_event, &unused))
		die(EXIT_REFUSED, "unsupported", "the X server has no DAMAGE extension");
	tracer->damage_event += XDamageNotify;
	tracer->screen_count = ScreenCount(tracer->display);
	tracer->screens = allocate((size_t)tracer->screen_count, sizeof(*tracer->screens));
	for (int i = 0; i < tracer->screen_count; i++) {
		tracer->screens[i].damage = XDamageCreate(
		    tracer->display, RootWindow(tracer->display, i), XDamageReportBoundingBox);
		tracer->screens[i].picture = picture_make(
		    DisplayWidth(tracer->display, i), DisplayHeight(tracer->display, i));
	}
}

static void note_damage(const struct tracer *tracer, const XEvent *event)
{
	const XDamageNotifyEvent *notice = (const XDamageNotifyEvent *)event;

	for (struct screen *screen = tracer->screens;
	     event->type == tracer->damage_event && screen < tracer->screens + tracer->screen_count;
	     screen++)
		if (notice->damage == screen->damage)
			screen->dirty = box_union(screen->dirty,
			    box_intersect(picture_box(&screen->picture),
				(struct box){ notice->area.x, notice->area.y, notice->area.width,
				    notice->area.height }));
}

/* A sensitive place can move or appear without any drawing, so with one a shot is of everything. */
static bool hides_anything(const struct tracer *tracer, const struct screen *screen)
{
	return json_first(tracer->camera.sensitive) || json_first(tracer->camera.nodes) ||
	    json_first(screen->redactions) || screen->lingering.count;
}

static bool has_box(const cJSON *boxes, struct box box)
{
	json_each (other, boxes)
		if (box_equal(box_from_json(other), box))
			return true;
	return false;
}

/* For a shot of the whole screen. It takes the shot's redactions. */
static void blank_vacated(struct screen *screen, const struct shot *shot)
{
	if (clock_now() >= screen->lingers_until)
		screen->lingering.count = 0;
	json_each (old, screen->redactions) {
		if (has_box(shot->redactions, box_from_json(old)))
			continue;
		boxes_add(&screen->lingering, box_from_json(old));
		screen->lingers_until = clock_now() + LINGER_MS;
	}
	picture_blank_all(&shot->picture, screen->lingering);
	cJSON_Delete(screen->redactions);
	screen->redactions = shot->redactions;
}

/* False if the camera refuses. */
static bool shoot(struct tracer *tracer, int number, struct box region)
{
	struct screen *screen = &tracer->screens[number];
	struct box all = picture_box(&screen->picture);

	region = hides_anything(tracer, screen) ? all : region;
	tracer->choice.screen = number;
	struct shot shot = camera_try(&tracer->camera, target_require, region, false);
	bool is_whole = box_equal(region, all),
	     enough = is_whole || !hides_anything(tracer, screen);

	if (!shot.target)
		return false;
	if (is_whole)
		blank_vacated(screen, &shot);
	else
		cJSON_Delete(shot.redactions);
	if (enough)
		patches_apply(
		    &screen->picture, &shot.picture, region.x, region.y, &screen->changed);
	cJSON_Delete(shot.unexamined);
	free(shot.picture.rgb);
	return enough || shoot(tracer, number, all);
}

/* No event may be read between emptying a damage and the shot, or later drawing could bring none.
 */
static bool shoot_dirty(struct tracer *tracer, bool whole)
{
	bool allowed = true;
	XEvent event;

	XSync(tracer->display, False);
	for (int left = XEventsQueued(tracer->display, QueuedAlready); left > 0; left--) {
		XNextEvent(tracer->display, &event);
		note_damage(tracer, &event);
	}
	for (int i = 0; i < tracer->screen_count; i++) {
		struct screen *screen = &tracer->screens[i];
		/* A new colour map changes every pixel, and damages none. */
		bool unknown =
		    whole || screen->lingering.count || DefaultDepth(tracer->display, i) <= 8;
		struct box region = unknown ? picture_box(&screen->picture) : screen->dirty;

		screen->changed.count = 0;
		screen->dirty = (struct box){ 0 };
		if (box_is_empty(region))
			continue;
		XDamageSubtract(tracer->display, screen->damage, None, None);
		allowed = allowed && shoot(tracer, i, region);
		if (whole) {
			screen->changed.count = 0;
			boxes_add(&screen->changed, region);
		}
	}
	return allowed;
}

static void give_pixels(const struct picture *picture, struct box box)
{
	bool is_whole = box_equal(box, picture_box(picture));
	struct picture part = is_whole ? (struct picture){ 0 } : picture_crop(picture, box);
	struct buffer png = png_encode(is_whole ? picture : &part);
	cJSON *answer = json_object();

	json_set_integer(answer, "bytes", (int64_t)png.length);
	answer_give(answer);
	if (!write_all(STDOUT_FILENO, png.data, png.length))
		die_system("cannot give the pixels");
	free(part.rgb);
	free(png.data);
}

/* The boxes come first, so that a step that waits for them does not wait for the compression. */
static void give_frame(struct tracer *tracer, bool whole)
{
	cJSON *answer = json_object();

	if (!shoot_dirty(tracer, whole)) {
		json_set_string(answer, "refusal", tracer->camera.refusal);
		answer_give(answer);
		return;
	}
	cJSON *patches = json_set(answer, "patches", json_array());

	for (int i = 0; i < tracer->screen_count; i++)
		for (size_t at = 0; at < tracer->screens[i].changed.count; at++)
			json_set_integer(
			    json_append(patches, box_json(tracer->screens[i].changed.items[at])),
			    "screen", i);
	answer_give(answer);
	for (int i = 0; i < tracer->screen_count; i++)
		for (size_t at = 0; at < tracer->screens[i].changed.count; at++)
			give_pixels(
			    &tracer->screens[i].picture, tracer->screens[i].changed.items[at]);
}

static bool has_news(const struct tracer *tracer)
{
	for (int i = 0; i < tracer->screen_count; i++)
		if (!box_is_empty(tracer->screens[i].dirty) ||
		    (tracer->screens[i].lingering.count && !tracer->camera.refusal))
			return true;
	return false;
}

static noreturn void serve(struct tracer *tracer)
{
	for (XEvent event;;) {
		if (!tracer->told && (tracer->told = has_news(tracer)))
			answer_flag("changed");
		if (display_next_event(tracer->display, STDIN_FILENO, NO_DEADLINE, &event) ==
		    WOKE_EVENT) {
			note_damage(tracer, &event);
			continue;
		}
		give_frame(tracer, text_equal(question_read(), "whole"));
		tracer->told = false;
	}
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct tracer tracer = { .choice = choice_read(&arguments, NULL) };

	if (arguments.operands.count)
		arguments_add(&arguments, "--a11y-fd",
		    format("%d",
			helper_start(&(struct command){ .words = arguments.operands.items })));
	tracer.choice.root = true;
	tracer.camera = camera_make(&arguments, &tracer.scene, &tracer.choice);
	tracer.display = display_open(X_TIMEOUT_MS);
	tracer.scene.connection = XGetXCBConnection(tracer.display);
	follow_damage(&tracer);
	/* While the guest grabs the server we can only wait. Those who ask have their own
	 * deadlines. */
	watchdog_stop();
	answer_flag("ready");
	serve(&tracer);
}
