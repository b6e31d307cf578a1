/* fill, choose, check and menu: real input, each part of it logged, and the result read back. */
#include "cli/controls.h"

#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/x11/locator.h"

static struct plan plan_on_control(
    enum verb verb, const struct arguments *arguments, const struct configuration *configuration)
{
	struct window_choice choice = choice_read(arguments, NULL);

	require_a11y(configuration);
	if (verb != VERB_MENU && !names_control(arguments))
		die_usage("name a control, with --role, --name, --name-matches or --node");
	locator_prepare(json_get(command_parameters(VERB_CONTROL_WAIT, arguments), "node"));
	choice_free(&choice);
	return plan_begin(verb, arguments, configuration);
}

/* The caller's locator, with the kind of control that the command is for unless it has a role. */
static struct arguments locator_of_kind(const struct arguments *arguments, const char *family)
{
	struct arguments locator = locator_uses(arguments);

	if (!option_given(arguments, "--role") && !option_given(arguments, "--node"))
		arguments_add(&locator, "--role", family);
	return locator;
}

/* That very control, even once its name has changed; and one more option, unless that is NULL. */
static struct arguments same_control(
    const struct errand *errand, const cJSON *result, const char *option, const char *value)
{
	struct arguments locator = { .syntax = errand->given->syntax };

	arguments_add(&locator, "--node",
	    format("%.*s", HANDLE_DIGITS, json_string(json_get(result, "node"), "id")));
	if (option)
		arguments_add(&locator, option, value);
	return locator;
}

static const char *role_in(const cJSON *result)
{
	return json_string(json_get(result, "node"), "role");
}

static int finish(const char *action, const cJSON *read_back, bool changed)
{
	cJSON *result = json_object();

	json_merge(result, read_back,
	    WORDS("window_kind", "window_id", "window_title", "window_geometry", "node"));
	json_set_string(result, "action", action);
	json_set_bool(result, "changed", changed);
	json_print(result);
	return EXIT_DONE;
}

static void press(const struct errand *errand, const cJSON *window, const char *chord)
{
	struct arguments arguments = { .syntax = errand->given->syntax };

	arguments_aim(&arguments, window, false);
	list_add(&arguments.operands, chord);
	errand_send(errand, plan_key(&arguments, errand->configuration));
}

struct plan plan_fill(const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = plan_on_control(VERB_FILL, arguments, configuration);
	struct arguments typing = arguments_only(arguments, WORDS("--secret"));

	plan.text = request_text(VERB_TYPE, arguments);
	input_request(VERB_TYPE, &typing, plan.text);
	return plan;
}

int run_fill(struct plan plan, struct session *session)
{
	struct errand errand = errand_begin(plan, session);
	const cJSON *clicked = errand_click(&errand, locator_of_kind(plan.arguments, "field"));
	bool is_password = text_equal(role_in(clicked), "password text");
	struct arguments typing = arguments_only(plan.arguments, WORDS("--secret"));

	/* In a spreadsheet, Control-A would select every cell. */
	if (text_equal(role_in(clicked), "table cell"))
		die(EXIT_REFUSED, "unsupported", "%s is not a field; click it and type",
		    locator_wording(json_get(clicked, "node")));
	/* Or the keys would go to whatever had the focus before. */
	const cJSON *focused = reply_require(
	    errand_await(&errand, same_control(&errand, clicked, "--state", "focused"), NULL));

	/* Qt does not say so of a spin button. */
	if (!node_has_state(json_get(focused, "node"), "editable") &&
	    !text_equal(role_in(focused), "spin button"))
		die(EXIT_REFUSED, "unsupported", "%s cannot be edited",
		    locator_wording(json_get(focused, "node")));
	press(&errand, clicked, "ctrl+a");
	if (!plan.text.length)
		press(&errand, clicked, "BackSpace");
	arguments_aim(&typing, clicked, false);
	if (is_password && !option_given(&typing, "--secret"))
		arguments_add(&typing, "--secret", NULL);
	if (plan.text.length)
		errand_send(&errand, plan_typing(&typing, plan.configuration, plan.text));
	cJSON *filled = reply_require(errand_await(
	    &errand, same_control(&errand, clicked, NULL, NULL), is_password ? NULL : &plan.text));

	if (option_given(&typing, "--secret"))
		cJSON_DeleteItemFromObjectCaseSensitive(json_get(filled, "node"), "value");
	return finish("fill", filled, true);
}

struct plan plan_check(const struct arguments *arguments, const struct configuration *configuration)
{
	return plan_on_control(VERB_CHECK, arguments, configuration);
}

int run_check(struct plan plan, struct session *session)
{
	struct errand errand = errand_begin(plan, session);
	struct arguments locator = locator_of_kind(plan.arguments, "toggle");
	const cJSON *found = reply_require(errand_await(&errand, locator, NULL)),
		    *node = json_get(found, "node");
	bool wanted = !option_given(plan.arguments, "--off");

	if (node_has_state(node, "checked") == wanted)
		return finish("check", found, false);
	if (!wanted && text_starts_with(role_in(found), "radio"))
		die(EXIT_REFUSED, "unsupported", "%s is cleared only by checking another",
		    locator_wording(node));
	const cJSON *clicked = errand_click(&errand, locator);

	return finish("check",
	    reply_require(errand_await(&errand,
		same_control(&errand, clicked, wanted ? "--state" : "--not-state", "checked"),
		NULL)),
	    true);
}

struct plan plan_choose(
    const struct arguments *arguments, const struct configuration *configuration)
{
	return plan_on_control(VERB_CHOOSE, arguments, configuration);
}

static struct arguments named(const struct errand *errand, const char *family, const char *name)
{
	struct arguments locator = { .syntax = errand->given->syntax };

	arguments_add(&locator, "--role", family);
	arguments_add(&locator, "--name", name);
	return locator;
}

static struct arguments option_within(
    const struct errand *errand, const char *option, const char *scope)
{
	struct arguments locator = named(errand, "option", option);

	arguments_add(&locator, "--within", scope);
	return locator;
}

static struct reply await_selected(const struct errand *errand, struct arguments locator)
{
	arguments_add(&locator, "--state", "selected");
	return errand_await(errand, locator, NULL);
}

/* The option goes by its name wherever it can, since Java makes a row's object afresh each time. */
static int choose_in_list(const struct errand *errand, const cJSON *found, const char *option)
{
	const cJSON *list = json_get(
	    reply_require(errand_await(errand, same_control(errand, found, NULL, NULL), NULL)),
	    "node");
	struct arguments by_name = option_within(errand, option,
			     format("%s:%s", json_string(list, "role"), json_string(list, "name"))),
			 by_handle = option_within(errand, option,
			     format("%c%.*s:", SCOPE_BY_HANDLE, HANDLE_DIGITS,
				 json_string(list, "id")));
	bool has_twin = json_get(list, "nth");

	errand_click(errand,
	    has_twin ? same_control(errand, reply_require(errand_reach(errand, by_handle, false)),
			   NULL, NULL) :
		       by_name);
	/* Qt and Swing name a row of tabs after the current one. */
	if (text_equal(json_string(list, "role"), "page tab list"))
		by_name = named(errand, "page tab", option);
	struct reply chosen = await_selected(errand, has_twin ? by_handle : by_name);

	/* The choice may have brought a second such list into view. */
	if (reply_is(chosen, "ambiguous-node") && !has_twin)
		chosen = await_selected(errand, by_handle);
	return finish("choose", reply_require(chosen), true);
}

int run_choose(struct plan plan, struct session *session)
{
	struct errand errand = errand_begin(plan, session);
	struct arguments locator = locator_of_kind(plan.arguments, "chooser");
	const cJSON *found = reply_require(errand_await(&errand, locator, NULL));
	const char *option = plan.operands.items[0];

	if (!text_equal(role_in(found), "combo box"))
		return choose_in_list(&errand, found, option);
	if (text_equal(json_string(json_get(found, "node"), "value"), option))
		return finish("choose", found, false);
	errand_click(&errand, locator);
	errand_click(&errand, named(&errand, "popup option", option));
	return finish("choose",
	    reply_require(
		errand_await(&errand, same_control(&errand, found, "--value", option), NULL)),
	    true);
}

struct plan plan_menu(const struct arguments *arguments, const struct configuration *configuration)
{
	return plan_on_control(VERB_MENU, arguments, configuration);
}

int run_menu(struct plan plan, struct session *session)
{
	struct errand errand = errand_begin(plan, session);
	struct arguments first = locator_uses(plan.arguments);

	arguments_add(&first, "--role", "menu entry");
	arguments_add(&first, "--name", plan.operands.items[0]);
	const cJSON *clicked = errand_click(&errand, first);

	for (size_t i = 1; i < plan.operands.count; i++)
		clicked =
		    errand_click(&errand, named(&errand, "popup option", plan.operands.items[i]));
	return finish("menu", clicked, true);
}
