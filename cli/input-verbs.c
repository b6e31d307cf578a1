/* The commands that send input. */
#include <inttypes.h>
#include <string.h>

#include "cli/controls.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

static const char *anchor_from_flag(const char *value)
{
	const char *at = strrchr(value, '@');
	cJSON *place = json_object();
	int point[2];

	if (!at || !parse_integers(at + 1, ',', 2, point) || point[0] < 0 || point[1] < 0)
		die_usage("--anchor must be PNG@X,Y, not \"%s\"", value);
	json_set_integer(place, "x", point[0]);
	json_set_integer(place, "y", point[1]);
	return json_compact(anchor_measure(place, format("%.*s", (int)(at - value), value)));
}

/* The sender has no PNG decoder, so it gets bare pixels. */
static void add_frame(struct plan *plan, const char *given)
{
	if (digest_is_valid(given)) {
		LIST_ADD(&plan->options, "--if-frame", given);
		return;
	}
	struct command command = { .words = WORDS(path_installed(LIBEXEC_FOLDER "/xshot-files"),
				       "pixels", "--output-fd", "3", "--", given) };
	int pixels = memory_file("", 0);

	command_pass(&command, pixels, 3);
	run_first(command, true);
	LIST_ADD(&plan->options, "--if-pixels", format("/dev/fd/%s", plan_pass(plan, pixels)));
}

static bool settles(const struct arguments *arguments)
{
	return option_choice(arguments, WORDS("--settle", "--try-settle")) ||
	    option_given(arguments, "--screenshot");
}

/* The profile's conditions are for input to the program, not for letting go or moving windows. */
static void add_conditions(struct plan *plan, bool profiles_too)
{
	const struct configuration *configuration = plan->configuration;
	struct list anchors = option_values(plan->arguments, "--anchor");
	size_t before = plan->options.count;

	for (size_t i = 0; i < anchors.count; i++)
		LIST_ADD(&plan->options, "--anchor", anchor_from_flag(anchors.items[i]));
	if (option_given(plan->arguments, "--if-frame"))
		add_frame(plan, option_value(plan->arguments, "--if-frame", NULL));
	if (profiles_too && configuration->anchor)
		LIST_ADD(&plan->options, "--anchor", json_compact(configuration->anchor));
	json_each (query, profiles_too ? configuration->require_nodes : NULL)
		LIST_ADD(&plan->options, "--require-node", json_compact(query));
	if (plan->options.count > before || (settles(plan->arguments) && configuration->sensitive))
		plan->needs |= NEEDS_CAMERA;
}

static struct plan begin_input(
    enum verb verb, const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = plan_begin(verb, arguments, configuration);

	option_needs(arguments, WORDS("--label", "--redact"),
	    option_given(arguments, "--screenshot"), "--screenshot");
	list_add_if(&plan.options, configuration->untrusted, "--no-ping");
	list_add_if(&plan.options, configuration->raise_first, "--at-once");
	/* A picture is worth having even of a screen that never rests. */
	if (settles(arguments) && !option_choice(arguments, WORDS("--settle", "--try-settle")))
		list_add(&plan.options, "--try-settle");
	if (settles(arguments) || verb != VERB_WINDOW)
		plan.needs |= NEEDS_IDLE_LINE;
	return plan;
}

static struct plan checked(struct plan plan, struct buffer text)
{
	struct arguments given = plan_tool_arguments(&plan);
	struct request request = input_request(plan.verb, &given, text);

	/* Keys need the tree too, to tell whether they go to a password field. */
	if (json_get(request.parameters, "node") ||
	    (plan.configuration->a11y && plan.verb != VERB_MOUSE && request.presses.count))
		plan.needs |= NEEDS_CAMERA;
	if (plan.configuration->always_busy)
		plan.needs &= ~(unsigned int)NEEDS_IDLE_LINE;
	choice_free(&request.choice);
	return plan;
}

/* Given before the caller's own options, which so override it. */
static void add_setting(struct plan *plan, const char *option, int64_t value)
{
	if (value != UNSET)
		LIST_ADD(&plan->options, option, format("%" PRId64, value));
}

struct plan plan_key(const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = begin_input(VERB_KEY, arguments, configuration);

	add_setting(&plan, "--delay-ms", configuration->key_delay_ms);
	if (!option_choice(arguments, WORDS("--down", "--up")))
		add_setting(&plan, "--hold-ms", configuration->hold_ms);
	list_add_if(&plan.options, configuration->xdotool_keys, "--xdotool-keys");
	json_each (alias, configuration->key_aliases)
		LIST_ADD(&plan.options, "--alias",
		    format("%s=%s", alias->string, cJSON_GetStringValue(alias)));
	add_conditions(&plan, !option_given(arguments, "--up"));
	return checked(plan, (struct buffer){ 0 });
}

struct plan plan_type(const struct arguments *arguments, const struct configuration *configuration)
{
	return plan_typing(arguments, configuration, request_text(VERB_TYPE, arguments));
}

struct plan plan_typing(const struct arguments *arguments,
    const struct configuration *configuration, struct buffer text)
{
	struct plan plan = begin_input(VERB_TYPE, arguments, configuration);

	plan_give_text(&plan, text);
	plan.operands = (struct list){ 0 };
	list_add_if(&plan.options, configuration->us_keys, "--us-keys");
	add_setting(&plan, "--delay-ms", configuration->key_delay_ms);
	add_setting(&plan, "--hold-ms", configuration->hold_ms);
	add_conditions(&plan, true);
	return checked(plan, text);
}

/* With --image, the point is known only later, and any will do to check the rest. */
struct plan plan_mouse(const struct arguments *arguments, const struct configuration *configuration)
{
	const char *gesture = arguments->operands.items[0];
	bool by_image = option_given(arguments, "--image");
	struct plan plan = begin_input(VERB_MOUSE, arguments, configuration);

	option_needs(arguments, WORDS("--tolerance", "--region"), by_image, "--image");
	if (by_image && json_get(command_parameters(VERB_MOUSE, arguments), "node"))
		die_usage("--image and a control's role or name cannot be used together");
	if (by_image) {
		options_expect(arguments, 1, 1);
		plan.operands = (struct list){ 0 };
		LIST_ADD(&plan.operands, gesture, "0", "0");
		plan.pictures = option_values(arguments, "--image");
	}
	if (text_equal(gesture, "click"))
		add_setting(&plan, "--hold-ms", configuration->hold_ms);
	add_setting(&plan, "--last-button", configuration->buttons);
	add_conditions(&plan, !text_equal(gesture, "up"));
	return checked(plan, (struct buffer){ 0 });
}

struct plan plan_window(
    const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = begin_input(VERB_WINDOW, arguments, configuration);

	add_conditions(&plan, false);
	return checked(plan, (struct buffer){ 0 });
}

struct plan plan_release(
    const struct arguments *arguments, const struct configuration *configuration)
{
	return plan_begin(VERB_RELEASE, arguments, configuration);
}

/* match is the result of a wait for --image, or NULL. */
static noreturn void send_input(struct plan plan, struct session *session, const cJSON *match)
{
	const char *const *how = WORDS("input", UNDO_WORDS);
	const struct arguments *arguments = plan.arguments;
	struct action action = action_begin(plan, session);

	if (plan.verb != VERB_WINDOW)
		action_raise_first(&action, true);
	if (!option_given(arguments, "--screenshot") && !match)
		action_become(&action, how);
	struct reply reply = option_given(arguments, "--screenshot") ?
	    run_before_screenshot(action, how) :
	    action_run(&action, how);

	json_merge(reply.said, match, WORDS("image", "match"));
	if (!option_given(arguments, "--screenshot") || !json_get(reply.said, "settled"))
		reply_finish(reply);
	struct reply capture = add_screenshot(&reply, arguments, session,
	    option_value(arguments, "--label", json_string(reply.said, "action")));

	if (capture.status && !reply.status) {
		json_merge(reply.said,
		    json_error(json_string(capture.said, "error"),
			format("the input was sent, but there is no picture: %s",
			    json_string(capture.said, "message"))),
		    NULL);
		reply =
		    (struct reply){ capture.status == EXIT_USAGE ? EXIT_REFUSED : capture.status,
			    reply.said, NULL };
	}
	reply_finish(reply);
}

bool input_is_one_step(const struct arguments *arguments, const struct configuration *configuration)
{
	return !configuration->raise_first && !configuration->confirm &&
	    !names_control(arguments) &&
	    !arguments_only(arguments, WORDS("--screenshot", "--image", "--text", "--if-frame"))
		 .use_count;
}

int run_input(struct plan plan, struct session *session)
{
	send_input(plan, session, NULL);
}

/* With --image, the same gesture at the middle of the match, in its window, if it is still there.
 */
int run_mouse(struct plan plan, struct session *session)
{
	const struct arguments *arguments = plan.arguments;
	struct arguments aimed = { .syntax = arguments->syntax };

	if (!option_given(arguments, "--image"))
		send_input(plan, session, NULL);
	const cJSON *match = run_search(plan_search(arguments, plan.configuration), session);

	for (size_t i = 0; i < arguments->use_count; i++)
		if (!text_is_among(arguments->uses[i].name, WORDS(WINDOW_CHOICE)))
			arguments_add(&aimed, arguments->uses[i].name, arguments->uses[i].value);
	arguments_aim(&aimed, match, false);
	plan.arguments = &aimed;
	plan.operands.items[1] = json_compact(json_get(match, "x"));
	plan.operands.items[2] = json_compact(json_get(match, "y"));
	LIST_ADD(&plan.options, "--anchor", json_compact(json_get(match, "anchor")));
	plan.needs |= NEEDS_CAMERA;
	send_input(plan, session, match);
}

int run_release(struct plan plan, struct session *session)
{
	struct action action = action_begin(plan, session);

	action_become(&action, WORDS("input"));
}
