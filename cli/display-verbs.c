/* The commands that ask the display or the bus a question, and the clipboard. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/attended.h"

/* These two only look, so there is nothing to record. */
int verb_windows(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 0, 0);
	struct action action = action_on_window(arguments, session, WORDS("xwindows"));

	action_become(&action, NULL);
}

int verb_a11y(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, 1);
	if (!text_is_among(arguments->operands.items[0], WORDS("tree", "find")))
		options_refuse_verb(
		    arguments->operands.items[0], WORDS("tree", "find"), arguments->syntax->usage);
	struct action action = action_begin(arguments, session, NULL);

	if (!action.configuration->a11y)
		die(EXIT_REFUSED, "no-a11y", "session \"%s\" was started without --a11y",
		    session->name);
	close(session_namespaces(session));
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
	LIST_ADD(
	    &action.recorder, "--pids-fd", action_pass(&action, session_pid_namespace(session)));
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
