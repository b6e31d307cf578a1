/* screenshot, by itself and after another command. */
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/box.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/path.h"
#include "lib/session/attended.h"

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
	struct arguments aimed = arguments_only(arguments,
	    WORDS("--redact",
		option_given(arguments, "--same-as") && !whole_screen ? "--region" : NULL));

	session_require(session);
	struct reply ended = { EXIT_REFUSED, json_error("not-running", "the program has ended"),
		NULL };

	if (session_try_namespaces(session) < 0)
		return ended;
	arguments_add(&aimed, "--timeout", FOLLOWING_SECONDS);
	arguments_aim(&aimed, earlier, whole_screen);
	struct action action = begin_capture(&aimed, session);
	struct reply reply = action_run(&action, WORDS("capture", "--label", label));

	return reply_is(reply, "no-display") ? ended : reply;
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

/* It is stored like any picture, so that it is in the report, and expires with the others. */
void add_timeout_pictures(
    struct reply *reply, const struct arguments *arguments, struct session *session)
{
	const char *expected = option_value(arguments, "--same-as", NULL);
	const cJSON *seen = add_screenshot(reply, arguments, session, "timeout").said;
	struct arguments comparing = arguments_only(arguments, WORDS("--tolerance"));
	struct list ignored = option_values(arguments, "--ignore");

	if (!expected || digest_is_valid(expected) || !json_string(seen, "path") ||
	    !json_get(reply->said, "condition"))
		return;
	struct box region = box_from_json(json_get(seen, "region"));

	for (size_t i = 0; i < ignored.count; i++)
		arguments_add(&comparing, "--ignore",
		    box_wording(box_shift(
			require_box("--ignore", ignored.items[i]), -region.x, -region.y)));
	LIST_ADD(&comparing.operands, expected, json_string(seen, "path"));
	struct action action = action_begin(&comparing, session,
	    WORDS(path_installed(BIN_FOLDER "/xshot"), "difference", "--output-fd",
		format("%d", ATTENDED_OUTPUT)));

	action.outside = true;
	struct reply made = action_run(&action, WORDS("capture", "--label", "difference"));

	if (made.status)
		return;
	json_set(reply->said, "difference", made.said);
	json_set_string(reply->said, "message",
	    format(
		"%s and %s", json_string(reply->said, "message"), json_string(made.said, "path")));
}
