/* screenshot, by itself and after another command. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/box.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/path.h"
#include "lib/session/recorder.h"

#define FOLLOWING_SECONDS "5"

/* For the program's answer to the input, which should have the processors to itself. */
enum { HEAD_START_MS = 60 };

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

const char *const *screenshot_recording(const struct arguments *arguments)
{
	struct list how = { 0 };

	LIST_ADD(&how, "capture", "--label", option_value(arguments, "--label", "screenshot"));
	list_add_if(&how, option_given(arguments, "--stdout"), "--stdout");
	return how.items;
}

int run_screenshot(struct plan plan, struct session *session)
{
	struct action action = action_begin(plan, session);

	action_raise_first(&action, false);
	action_become(&action, screenshot_recording(plan.arguments));
}

static struct resident photographer;

static void dismiss_photographer(void)
{
	resident_stop(&photographer);
}

static void hire_photographer(const struct action *input)
{
	const struct configuration *configuration = input->plan.configuration;
	struct arguments aim = arguments_only(input->plan.arguments, WORDS(WINDOW_CHOICE));

	aim.syntax = command_syntax(VERB_SCREENSHOT, AS_COMMAND);
	struct plan likely = plan_screenshot(&aim, configuration);
	bool hides = configuration->sensitive || configuration->a11y ||
	    option_given(input->plan.arguments, "--redact");

	photographer =
	    action_start_recorder(input->session, true, hides ? NULL : plan_words(&likely).items);
	atexit(dismiss_photographer);
}

/* Only once the input has been sent, since a rehearsal holds up the X server. */
struct reply run_before_screenshot(struct action input, const char *const *how)
{
	int sent[2];

	make_pipe(sent);
	LIST_ADD(&input.plan.options, "--sent-fd", plan_pass(&input.plan, sent[1]));
	struct running running = action_start(&input, how);

	close(sent[1]);
	if (!process_pass_signals(running.signals, running.child, sent[0]) &&
	    !readable_by(running.child.pidfd, clock_now() + HEAD_START_MS) &&
	    session_try_namespaces(input.session) >= 0)
		hire_photographer(&input);
	return action_finish(running);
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
	struct reply reply =
	    action_run_in(&photographer, &action, WORDS("capture", "--label", label));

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

	LIST_ADD(&tool, path_installed(LIBEXEC_FOLDER "/xshot-files"), "difference");
	struct reply made = store_made(session, tool, &comparing, "difference");

	store_reference(session, expected, seen, arguments->syntax);
	if (made.status)
		return;
	json_set(reply->said, "difference", made.said);
	json_set_string(reply->said, "message",
	    format(
		"%s and %s", json_string(reply->said, "message"), json_string(made.said, "path")));
}
