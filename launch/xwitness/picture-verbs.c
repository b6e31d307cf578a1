/* screenshot, by itself and after another command. */
#include <unistd.h>

#include "launch/xwitness/action.h"
#include "lib/attended.h"
#include "lib/die.h"

#define FOLLOWING_SECONDS "5"

static struct action begin_capture(const struct arguments *arguments, struct session *session)
{
	struct action action = action_on_window(arguments, session,
	    WORDS("xshot", "capture", "--output-fd", format("%d", ATTENDED_OUTPUT)));

	action_add_privacy(&action);
	return action;
}

int verb_screenshot(const struct arguments *arguments, struct session *session)
{
	const char *label = option_value(arguments, "--label", "screenshot");
	bool echo = option_given(arguments, "--stdout");

	if (echo)
		die_without_json();
	if (echo && isatty(STDOUT_FILENO))
		die_usage("standard output is a terminal; redirect it, or leave out --stdout");
	require_plain_name("the label", label);
	options_expect(arguments, 0, 0);
	struct action action = begin_capture(arguments, session);

	action_raise_first(&action, false);
	action_become(&action, WORDS("capture", "--label", label, echo ? "--stdout" : NULL));
}

static struct reply capture(const cJSON *earlier, const struct arguments *arguments,
    struct session *session, const char *label, bool whole_screen)
{
	struct arguments aimed = arguments_only(arguments, WORDS("--redact"));

	session_require(session);
	if (session_try_namespaces(session) < 0)
		return (struct reply){ EXIT_REFUSED,
			json_error("not-running", "the session has ended"), NULL };
	arguments_add(&aimed, "--timeout", FOLLOWING_SECONDS);
	arguments_aim(&aimed, earlier, whole_screen);
	struct action action = begin_capture(&aimed, session);

	return action_run(&action, WORDS("capture", "--label", label));
}

struct reply add_screenshot(struct reply *reply, const struct arguments *arguments,
    struct session *session, const char *label)
{
	/* Boxes to redact are the window's, and would land elsewhere on the screen. */
	bool may_widen = !option_given(arguments, "--redact");
	struct reply taken = capture(reply->said, arguments, session, label,
	    may_widen && json_true(reply->said, "window_closed"));

	if (may_widen && reply_is(taken, "no-window"))
		taken = capture(reply->said, arguments, session, label, true);
	json_set(reply->said, "screenshot", taken.status ? json_text(NULL) : taken.said);
	if (reply->status && json_string(taken.said, "path")) {
		json_set_string(reply->said, "message",
		    format("%s; see %s", json_string(reply->said, "message"),
			json_string(taken.said, "path")));
		reply->warnings = NULL;
	}
	return taken;
}
