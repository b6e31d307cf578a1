/* The commands that ask the display or the bus a question, and the clipboard. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/recorder.h"

struct plan plan_windows(
    const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = plan_begin(VERB_WINDOWS, arguments, configuration);
	struct arguments given = plan_tool_arguments(&plan);
	struct window_choice choice = choice_read(&given, NULL);

	choice_free(&choice);
	return plan;
}

/* It only looks, so there is nothing to record. */
int run_unrecorded(struct plan plan, struct session *session)
{
	struct action action = action_begin(plan, session);

	action_become(&action, NULL);
}

struct plan plan_clipboard(
    const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = plan_begin(VERB_CLIPBOARD, arguments, configuration);

	clipboard_parameters(arguments);
	if (text_equal(arguments->operands.items[0], "get")) {
		options_expect(arguments, 1, 1);
		LIST_ADD(&plan.options, "--output-fd", format("%d", TOOL_OUTPUT));
		return plan;
	}
	if (option_given(arguments, "--type"))
		plan_give_input(&plan, request_text(VERB_CLIPBOARD, arguments));
	else
		plan_give_text(&plan, request_text(VERB_CLIPBOARD, arguments));
	plan.operands = (struct list){ 0 };
	list_add(&plan.operands, "set");
	return plan;
}

void divert_result(struct plan *plan)
{
	int listener = report_descriptor();

	command_pass(&plan->passed,
	    listener >= 0 ? listener : open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
}

int run_clipboard(struct plan plan, struct session *session)
{
	struct action action = action_begin(plan, session);

	if (text_equal(plan.operands.items[0], "set")) {
		LIST_ADD(&action.recorder, "--pids-fd",
		    plan_pass(&action.plan, session_pid_namespace(session)));
		action_become(&action, WORDS("input"));
	}
	/* The text goes straight to our caller. recordctl never sees it. */
	command_pass(&action.plan.passed, STDOUT_FILENO, TOOL_OUTPUT);
	divert_result(&action.plan);
	action_become(&action, WORDS("wait"));
}
