/* Under --confirm: the picture that the operator decides on, and that the sender is held to. */
#include "cli/action.h"

#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/command/call.h"
#include "lib/session/origin.h"

#define REST_SECONDS "0.2"
#define PATIENCE_SECONDS "2"

bool action_needs_approval(const struct action *action)
{
	enum verb verb = action->plan.verb;

	return (verb == VERB_KEY || verb == VERB_TYPE || verb == VERB_MOUSE) &&
	    action->plan.configuration->confirm && !origin_is_operator();
}

/* A control may be on any screen, and only the sender can tell which. */
static const char *screen_of(const struct action *action)
{
	if (action->plan.configuration->screens.count == 1)
		return "0";
	const cJSON *geometry = json_get(action_try(action), "window_geometry");

	return format("%d", (int)json_integer(geometry, "screen", 0));
}

/* A picture of something half drawn would be stale before anyone had seen it. */
static void let_drawing_end(const struct action *action, const char *screen)
{
	struct arguments arguments = command_parse(VERB_WAIT, AS_COMMAND,
	    WORDS("--root", "--screen-number", screen, "--stable-for", REST_SECONDS, "--timeout",
		PATIENCE_SECONDS));
	struct action wait =
	    action_begin(plan_wait(&arguments, action->plan.configuration), action->session);

	action_run(&wait, NULL);
}

/* The sender has no PNG decoder. */
static int bare_pixels(struct buffer png)
{
	struct command command = { .words = WORDS(path_installed(LIBEXEC_FOLDER "/xshot-files"),
				       "pixels", "--output-fd", "3", "--", "-") };
	int pixels = memory_file("", 0);

	command_pass(&command, memory_file(png.data, png.length), STDIN_FILENO);
	command_pass(&command, pixels, 3);
	run_first(command, true);
	if (lseek(pixels, 0, SEEK_SET) < 0)
		die_system("cannot read the picture again");
	return pixels;
}

struct action action_with_approval(const struct action *action)
{
	const char *screen = screen_of(action);
	struct action bound = *action;
	cJSON *picture = json_object();

	let_drawing_end(action, screen);
	struct called shot = call("xwitness",
	    WORDS("screenshot", "--session", action->session->name, "--root", "--screen-number",
		screen, "--stdout", "--label", "approval"),
	    NULL, true);

	if (!shot.ok)
		json_die(shot.status, shot.said);
	json_merge(picture, shot.said, WORDS("path", "pixel_sha256"));
	/* The action may be run again, so its lists are left as they are. */
	bound.plan.options = bound.recorder = (struct list){ 0 };
	list_extend(&bound.plan.options, action->plan.options.items);
	list_extend(&bound.recorder, action->recorder.items);
	LIST_ADD(
	    &bound.plan.options, "--approved-fd", plan_pass(&bound.plan, bare_pixels(shot.bytes)));
	LIST_ADD(&bound.recorder, "--picture", json_compact(picture));
	return bound;
}
