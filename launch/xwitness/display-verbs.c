/* The commands that reach the display. */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "launch/summary.h"
#include "launch/xwitness/action.h"
#include "lib/attended.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/text.h"

enum { PIDS_DESCRIPTOR = 7 };

static struct action begin_on_window(
    const struct arguments *arguments, struct session *session, const char *const *tool)
{
	struct action action = action_begin(arguments, session, tool);

	add_kind_options(&action.tool, action.configuration);
	return action;
}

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

/* The profile's conditions are for input to the program, not for letting go or moving windows. */
static void add_conditions(struct action *action, bool profiles_too)
{
	struct list anchors = option_values(action->arguments, "--anchor");
	const cJSON *anchor = json_get(action->configuration, "anchor");
	size_t before = action->tool.count;

	for (size_t i = 0; i < anchors.count; i++)
		LIST_ADD(&action->tool, "--anchor", anchor_from_flag(anchors.items[i]));
	if (profiles_too && anchor)
		LIST_ADD(&action->tool, "--anchor", json_compact(anchor));
	json_each (query, profiles_too ? json_get(action->configuration, "require_nodes") : NULL)
		LIST_ADD(&action->tool, "--require-node", json_compact(query));
	if (action->tool.count > before || option_given(action->arguments, "--role") ||
	    option_given(action->arguments, "--name"))
		action_add_privacy(action);
}

static noreturn void send_input(struct action *action, bool releases)
{
	add_conditions(action, !releases);
	action_raise_first(action, true);
	action_become(action, WORDS("input"));
}

/* Given before the caller's own options, which so override it. */
static void add_pace(struct action *action)
{
	LIST_ADD(&action->tool, "--delay-ms",
	    format("%" PRId64, json_integer(action->configuration, "key_delay_ms", 0)));
}

int verb_key(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin_on_window(arguments, session, WORDS("xinput-send", "key"));

	add_pace(&action);
	json_each (alias, json_get(action.configuration, "key_aliases"))
		LIST_ADD(&action.tool, "--alias",
		    format("%s=%s", alias->string, cJSON_GetStringValue(alias)));
	send_input(&action, option_given(arguments, "--up"));
}

int verb_type(const struct arguments *arguments, struct session *session)
{
	bool secret = option_given(arguments, "--secret");
	const char *file = option_value(arguments, "--file", secret ? "-" : NULL);

	if (secret && arguments->operands.count)
		die_usage("with --secret the text comes from --file or standard input, where ps "
			  "cannot see it");
	if (!file && arguments->operands.count > 1)
		die_usage("type takes one TEXT; put quotes around it");
	options_expect(arguments, file ? 0 : 1, file ? 0 : 1);
	struct action action = begin_on_window(arguments, session, WORDS("xinput-send", "type"));

	if (file)
		action_read_ahead(&action, file, TEXT_FILE_LIMIT, "the file");
	add_pace(&action);
	send_input(&action, false);
}

int verb_mouse(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin_on_window(arguments, session, WORDS("xinput-send", "mouse"));

	if (json_get(action.configuration, "buttons"))
		LIST_ADD(&action.tool, "--last-button",
		    json_compact(json_get(action.configuration, "buttons")));
	send_input(&action, text_equal(arguments->operands.items[0], "up"));
}

int verb_window(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin_on_window(arguments, session, WORDS("xinput-send", "window"));

	add_conditions(&action, false);
	action_become(&action, WORDS("input"));
}

int verb_wait(const struct arguments *arguments, struct session *session)
{
	const char *picture = option_value(arguments, "--changed-from", NULL);

	options_expect(arguments, 0, 0);
	struct action action = begin_on_window(arguments, session, WORDS("xwait"));

	if (picture)
		action_read_ahead(&action, picture, PNG_FILE_LIMIT, "the picture");
	if (picture || option_given(arguments, "--stable-for")) {
		action_add_privacy(&action);
		action_raise_first(&action, false);
	}
	action_become(&action, WORDS("wait"));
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
	struct action action = begin_on_window(arguments, session,
	    WORDS("xshot", "capture", "--output-fd", format("%d", ATTENDED_OUTPUT)));

	action_add_privacy(&action);
	action_raise_first(&action, false);
	action_become(&action, WORDS("capture", "--label", label, echo ? "--stdout" : NULL));
}

/* These two only look, so there is nothing to record. */
int verb_windows(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 0, 0);
	struct action action = begin_on_window(arguments, session, WORDS("xwindows"));

	action_become(&action, NULL);
}

int verb_a11y(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, 1);
	if (!text_is_among(arguments->operands.items[0], WORDS("tree", "find")))
		options_refuse_verb(
		    arguments->operands.items[0], WORDS("tree", "find"), arguments->syntax->usage);
	struct action action = action_begin(arguments, session, NULL);

	if (!json_true(action.configuration, "a11y"))
		die(EXIT_REFUSED, "no-a11y", "session \"%s\" was started without --a11y",
		    session->name);
	action.tool = action_a11y_words(&action);
	action_become(&action, NULL);
}

static noreturn void set_clipboard(const struct arguments *arguments, struct session *session)
{
	const char *file = option_value(arguments, "--file", NULL),
		   *text = arguments->operands.items[1];
	struct arguments without_text = *arguments;

	if (arguments->operands.count > (file ? 1 : 2))
		die_usage("clipboard set takes one TEXT, or --file; put quotes around it");
	/* By a descriptor, since the owner's command line is there to read for as long as it lives.
	 */
	without_text.operands = (struct list){ 0 };
	list_add(&without_text.operands, "set");
	struct action action = action_begin(&without_text, session, WORDS("xselection"));

	if (text)
		command_pass(&action.passed, memory_file(text, strlen(text)), STDIN_FILENO);
	else
		action_read_ahead(&action, file ? file : "-", CLIPBOARD_LIMIT, "the text");
	command_pass(&action.passed, session_pid_namespace(session), PIDS_DESCRIPTOR);
	LIST_ADD(&action.recorder, "--pids-fd", format("%d", PIDS_DESCRIPTOR));
	action_become(&action, WORDS("input"));
}

int verb_clipboard(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	if (text_equal(arguments->operands.items[0], "set"))
		set_clipboard(arguments, session);
	if (!text_equal(arguments->operands.items[0], "get"))
		options_refuse_verb(
		    arguments->operands.items[0], WORDS("set", "get"), arguments->syntax->usage);
	die_without_json();
	struct action action = action_begin(
	    arguments, session, WORDS("xselection", "--output-fd", format("%d", ATTENDED_OUTPUT)));

	/* The text goes straight to our caller. recordctl never sees it. */
	command_pass(&action.passed, STDOUT_FILENO, ATTENDED_OUTPUT);
	command_pass(&action.passed, open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
	action_become(&action, WORDS("wait"));
}
