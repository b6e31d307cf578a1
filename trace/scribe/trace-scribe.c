/*
 * trace-scribe: say, as the lines of a script, what a person does through trace-viewer. Each input
 * waits for us, so we see the screen that it was meant for.
 */
#include "trace/scribe/scribe.h"

#include <X11/Xlib-xcb.h>
#include <signal.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/x11/connection.h"
#include "lib/x11/display.h"

static const struct syntax syntax = {
	"trace-scribe --viewer-fd N --a11y-fd N --hot-key KEY [--screen-number N]\n"
	"       [--define-kind KIND=REGEX]... [--sensitive JSON]...",
	"viewer-fd= a11y-fd= hot-key= screen-number= define-kind= sensitive=", .command_at = 0
};

static struct scribe scribe;

/* The last thing that a person does is often to quit, which takes the server with it. */
static void save_draft(void)
{
	scribe.fresh = false;
	lines_flush(&scribe);
}

/* False once the viewer has gone. */
static bool take_gesture(int viewer)
{
	struct gesture gesture;
	bool passes = true;

	if (read(viewer, &gesture, sizeof(gesture)) != sizeof(gesture))
		return false;
	if (gesture.is_key)
		passes = keys_take(&scribe, gesture);
	else
		pointer_take(&scribe, gesture);
	return write_all(viewer, &(char){ passes ? GESTURE_PASS : GESTURE_SWALLOW }, 1);
}

static void serve(int viewer, int signals)
{
	struct pollfd watched[] = { { signals, POLLIN, 0 }, { viewer, POLLIN, 0 },
		{ ConnectionNumber(scribe.display), POLLIN, 0 } };

	do {
		look_drain(&scribe);
		poll_until(watched, LENGTH(watched), NO_DEADLINE);
	} while (!watched[0].revents && (!watched[1].revents || take_gesture(viewer)));
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	int viewer = option_descriptor(&arguments, "--viewer-fd", true),
	    signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, 0 });
	const char *hot_key = option_value(&arguments, "--hot-key", "");

	options_expect(&arguments, 0, 0);
	option_descriptor(&arguments, "--a11y-fd", true);
	if (!(scribe.hot_key = xkb_keysym_from_name(hot_key, XKB_KEYSYM_CASE_INSENSITIVE)))
		die_usage("--hot-key needs the name of one key, such as F9; not \"%s\"", hot_key);
	scribe.choice = choice_read(&arguments, NULL);
	scribe.choice.root = true;
	scribe.choice.screen = MAX(scribe.choice.screen, 0);
	scribe.camera = camera_make(&arguments, &scribe.scene, &scribe.choice);
	scribe.display = display_open(X_TIMEOUT_MS);
	scribe.scene.connection = XGetXCBConnection(scribe.display);
	look_begin(&scribe);
	/* The person sets the pace, and can end it. */
	watchdog_stop();
	atexit(save_draft);
	json_print(json_object());
	serve(viewer, signals);
	look(&scribe);
	lines_conclude(&scribe);
	return EXIT_DONE;
}
