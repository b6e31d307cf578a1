/* xwait: wait for a window, or for what it shows. X events wake it. */
#include <X11/Xlib-xcb.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/command/request.h"
#include "lib/session/recorder.h"
#include "lib/x11/calm.h"
#include "lib/x11/connection.h"
#include "lib/x11/display.h"
#include "xshot/wait/waiter.h"

static void note_event(struct waiter *waiter, const XEvent *event)
{
	painting_note(waiter, event);
	waiter->windows_changed |= !watch_note(&waiter->watch, event);
}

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
		note_event(waiter, &event);
	if (waiter->windows_changed)
		return false;
	waiter->patched = box_shift(watch->dirty, -watch->area.x, -watch->area.y);
	watch_patch(watch, &waiter->shot.picture);
	return true;
}

bool waiter_shoot(struct waiter *waiter)
{
	if (patch_shot(waiter))
		return true;
	waiter->patched = (struct box){ 0 };
	free(waiter->shot.picture.rgb);
	cJSON_Delete(waiter->shot.redactions);
	cJSON_Delete(waiter->shot.unexamined);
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

cJSON *waiter_list_places(const struct waiter *waiter, struct boxes found)
{
	cJSON *listed = json_array();

	for (size_t i = 0; i < found.count; i++)
		json_append(listed, box_json(waiter_place(waiter, found.items[i])));
	return listed;
}

void waiter_refuse_ambiguous(
    const struct waiter *waiter, const char *code, const char *what, struct boxes found)
{
	cJSON *details = window_json(waiter->target);

	json_set(details, "candidates", waiter_list_places(waiter, found));
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, code, "%s shows %s more than once, at %s and %s; choose with --region",
	    window_wording(waiter->target), what, box_wording(waiter_place(waiter, found.items[0])),
	    box_wording(waiter_place(waiter, found.items[1])));
}

static const struct condition *condition_of(const cJSON *parameters)
{
	const char *name = json_string(parameters, "condition");
	static const struct condition *const conditions[] = { &any_condition, &gone_condition,
		&seconds_condition, &stable_condition, &changed_condition, &same_condition,
		&text_condition, &image_condition };

	if (text_equal(name, "gone") && json_get(parameters, "text"))
		return &text_gone_condition;
	for (size_t i = 0; i < LENGTH(conditions); i++)
		if (text_equal(name, conditions[i]->name))
			return conditions[i];
	return &window_condition;
}

/* Until something has happened that a look could notice. One look answers all that is queued. */
static void await_news(struct waiter *waiter, Display *display, int64_t deadline)
{
	XEvent event;

	waiter->windows_changed = false;
	while (((!waiter->windows_changed && box_is_empty(waiter->watch.dirty)) ||
		   XQLength(display) > 0) &&
	    display_next_event(display, -1, deadline, &event) == WOKE_EVENT)
		note_event(waiter, &event);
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
		target_refuse(
		    &waiter->choice, &waiter->scene, "timeout", format("had appeared %s", after));
	const char *instead = condition->explain(waiter);

	if (waiter->summary)
		json_set_string(waiter->result, "summary",
		    format("%s, %s %s", after, window_wording(waiter->target), waiter->summary));
	die_add_details(json_compact(full_result(waiter)));
	die(EXIT_REFUSED, "timeout", "%s, %s %s", after, window_wording(waiter->target), instead);
}

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_WAIT, AS_TOOL, (const char *const *)argv + (argc > 0));
	struct request request = wait_request(&arguments);
	const cJSON *parameters = request.parameters;
	const struct condition *condition = condition_of(parameters);
	int64_t timeout = json_integer(parameters, "timeout_ms", 0);
	struct waiter waiter = { .arguments = &arguments,
		.choice = request.choice,
		.region = box_from_json(json_get(parameters, "region")),
		.ignored = boxes_from_json(json_get(parameters, "ignore")),
		.duration = json_integer(parameters, "duration_ms", 0),
		.parameters = request.parameters,
		.result = json_object() };

	waiter.camera = camera_make(&arguments, &waiter.scene, &waiter.choice);
	calm_open(&arguments);
	if (condition->prepare)
		condition->prepare(&waiter);
	recorder_request(request.action, parameters, timeout + condition->grace);
	waiter.started = clock_now();
	Display *display = display_open(timeout + condition->grace);

	waiter.scene = (struct scene){ .connection = XGetXCBConnection(display), .watch = true };
	if (condition->needs_pixels)
		waiter.watch = watch_make(display, &waiter.scene);
	if (!wait_until(&waiter, condition, display, waiter.started + timeout))
		time_out(&waiter, condition, timeout);
	watchdog_stop();
	json_print(full_result(&waiter));
	return recorder_end();
}
