/* screenshot, by itself and after another command. */
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/box.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/path.h"
#include "lib/session/recorder.h"

#define FOLLOWING_SECONDS "5"

struct plan plan_screenshot(
    const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = plan_begin(VERB_SCREENSHOT, arguments, configuration);
	struct arguments given = plan_tool_arguments(&plan);
	struct request request = capture_request(&given);

	choice_free(&request.choice);
	if (option_given(arguments, "--stdout") && isatty(STDOUT_FILENO))
		die_usage("standard output is a terminal; redirect it, or leave out --stdout");
	LIST_ADD(&plan.options, "--output-fd", format("%d", TOOL_OUTPUT));
	plan.needs = NEEDS_CAMERA;
	return plan;
}

int run_screenshot(struct plan plan, struct session *session)
{
	struct action action = action_begin(plan, session);
	struct list how = { 0 };

	LIST_ADD(&how, "capture", "--label", option_value(plan.arguments, "--label", "screenshot"));
	list_add_if(&how, option_given(plan.arguments, "--stdout"), "--stdout");
	action_raise_first(&action, false);
	action_become(&action, how.items);
}

static struct reply capture(const cJSON *earlier, const struct arguments *arguments,
    struct session *session, const char *label, bool whole_screen)
{
	bool keeps_region = option_given(arguments, "--same-as") && !whole_screen;
	struct arguments aimed = arguments_only(
	    arguments, keeps_region ? WORDS("--redact", "--region") : WORDS("--redact"));

	session_require(session);
	struct reply ended = { EXIT_REFUSED, json_error("not-running", "the program has ended"),
		NULL };

	if (session_try_namespaces(session) < 0)
		return ended;
	arguments_add(&aimed, "--timeout", FOLLOWING_SECONDS);
	arguments_aim(&aimed, earlier, whole_screen);
	struct action action =
	    action_begin(plan_screenshot(&aimed, configuration_of(session->record)), session);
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
		json_set_string(reply->said, "summary", error_summary(reply->said));
		json_set_string(reply->said, "message",
		    format("%s; see %s", json_string(reply->said, "message"),
			json_string(taken.said, "path")));
		reply->warnings = NULL;
	}
	return taken;
}

/* Stores what a tool of ours makes of files, under that label. */
static struct reply store_made(
    struct session *session, struct list tool, const struct arguments *arguments, const char *label)
{
	struct plan plan = { VERB_WAIT, arguments, .tool = tool, .operands = arguments->operands,
		.input = -1, .outside = true };

	LIST_ADD(&plan.tool, "--output-fd", format("%d", TOOL_OUTPUT));
	struct action action = action_begin(plan, session);

	return action_run(&action, WORDS("capture", "--label", label));
}

static void store_reference(
    struct session *session, const char *expected, const cJSON *seen, const struct syntax *syntax)
{
	struct arguments arguments = { .syntax = syntax };
	struct list tool = { 0 };

	list_add(&tool, path_installed(LIBEXEC_FOLDER "/trace-reference"));
	json_each (box, json_get(seen, "redactions"))
		LIST_ADD(&tool, "--blank", box_wording(box_from_json(box)));
	list_add(&arguments.operands, expected);
	store_made(session, tool, &arguments, "reference");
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
	struct list tool = { 0 };

	LIST_ADD(&tool, path_installed(BIN_FOLDER "/xshot"), "difference");
	struct reply made = store_made(session, tool, &comparing, "difference");

	store_reference(session, expected, seen, arguments->syntax);
	if (made.status)
		return;
	json_set(reply->said, "difference", made.said);
	json_set_string(reply->said, "message",
	    format(
		"%s and %s", json_string(reply->said, "message"), json_string(made.said, "path")));
}
