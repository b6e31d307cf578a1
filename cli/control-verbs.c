/* a11y, and the forms of mouse and wait that name a control or words on the screen. */
#include "cli/controls.h"

#include <string.h>

#include "lib/base/die.h"
#include "lib/base/encoding.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/x11/locator.h"

struct plan plan_a11y(const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = plan_begin(VERB_CONTROLS, arguments, configuration);

	if (option_given(arguments, "--outline"))
		die_without_json();
	require_a11y(configuration);
	locator_prepare(a11y_request(arguments));
	list_add(&plan.tool, arguments->operands.items[0]);
	plan.operands = (struct list){ 0 };
	return plan;
}

int run_a11y(struct plan plan, struct session *session)
{
	struct action action = action_begin(plan, session);

	action_add_tree(&action);
	action_become(&action, NULL);
}

static bool waits_on_control(const struct arguments *arguments)
{
	return names_control(arguments) || option_choice(arguments, WORDS("--outline")) ||
	    option_given(arguments, "--value") || option_given(arguments, "--state") ||
	    option_given(arguments, "--not-state");
}

struct plan plan_any_wait(
    const struct arguments *arguments, const struct configuration *configuration)
{
	if (!waits_on_control(arguments))
		return plan_wait(arguments, configuration);
	struct plan plan = plan_begin(VERB_CONTROL_WAIT, arguments, configuration);
	const char *outline = option_value(arguments, "--outline", NULL);

	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_row *row =
		    command_option(VERB_CONTROL_WAIT, AS_COMMAND, arguments->uses[i].name);

		if (!row)
			die_usage(
			    "%s cannot be used in a wait for a control", arguments->uses[i].name);
	}
	require_a11y(configuration);
	if (outline) {
		struct buffer text = read_input(outline, TEXT_FILE_LIMIT, "the outline");

		text_from_saved_file(&text);
		encoding_require_utf8(text, "bad-file", outline);
		plan_give_input(&plan, text);
		LIST_ADD(&plan.options, "--outline", "-");
	}
	struct arguments given = plan_tool_arguments(&plan);
	struct request request = control_wait_request(&given);

	choice_free(&request.choice);
	return plan;
}

int run_any_wait(struct plan plan, struct session *session)
{
	if (plan.verb != VERB_CONTROL_WAIT)
		return run_wait(plan, session);
	struct action action = action_begin(plan, session);

	action_add_tree(&action);
	struct reply reply = action_run(&action, WORDS("wait"));

	if (reply_is(reply, "timeout"))
		add_screenshot(&reply, plan.arguments, session, "timeout");
	reply_finish(reply);
}

/* The same gesture at a point, in the window of a result or else in the caller's. */
static struct arguments *at_point(const struct arguments *arguments, const cJSON *found)
{
	struct arguments *aimed = allocate(1, sizeof(*aimed));

	aimed->syntax = arguments->syntax;
	for (size_t i = 0; i < arguments->use_count; i++)
		if (!text_is_among(arguments->uses[i].name,
			WORDS(WINDOW_CHOICE, "--text", "--loose", "--language", "--region")))
			arguments_add(aimed, arguments->uses[i].name, arguments->uses[i].value);
	if (found)
		arguments_aim(aimed, found, false);
	LIST_ADD(&aimed->operands, arguments->operands.items[0],
	    format("%d", (int)json_integer(found, "x", 0)),
	    format("%d", (int)json_integer(found, "y", 0)));
	return aimed;
}

static struct plan plan_reading(
    const struct arguments *arguments, const struct configuration *configuration)
{
	struct arguments *search = allocate(1, sizeof(*search));

	*search = arguments_only(
	    arguments, WORDS(WINDOW_CHOICE, "--text", "--loose", "--language", "--region"));
	arguments_add(search, "--timeout", option_value(arguments, "--timeout", "10"));
	struct plan plan = plan_wait(search, configuration);

	list_add(&plan.options, "--unique");
	return plan;
}

struct plan plan_any_mouse(
    const struct arguments *arguments, const struct configuration *configuration)
{
	option_needs(
	    arguments, WORDS("--loose", "--language"), option_given(arguments, "--text"), "--text");
	locator_prepare(json_get(command_parameters(VERB_MOUSE, arguments), "node"));
	if (!option_given(arguments, "--text"))
		return plan_mouse(arguments, configuration);
	options_expect(arguments, 1, 1);
	if (names_control(arguments) || option_given(arguments, "--image"))
		die_usage("--text takes the place of a picture, a role or a name");
	plan_reading(arguments, configuration);
	struct plan plan = plan_mouse(at_point(arguments, NULL), configuration);

	plan.arguments = arguments;
	return plan;
}

int run_any_mouse(struct plan plan, struct session *session)
{
	const struct arguments *arguments = plan.arguments;

	if (option_given(arguments, "--text")) {
		const cJSON *found =
		    run_search(plan_reading(arguments, plan.configuration), session);

		plan = plan_mouse(at_point(arguments, found), plan.configuration);
	} else if (names_control(arguments) && plan.configuration->a11y) {
		struct errand errand = errand_begin(plan, session);
		struct reply reached = errand_reach(&errand, locator_uses(arguments),
		    text_equal(arguments->operands.items[0], "move"));

		/* Any other failure is the gesture's too, which logs it. */
		if (reply_is(reached, "timeout"))
			reply_finish(reached);
	}
	return run_mouse(plan, session);
}
