/* run: a session that lasts as long as one program, which has the caller's stdio. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "launch/trees.h"
#include "launch/xwitness/configuration.h"
#include "launch/xwitness/verbs.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/path.h"
#include "lib/session-folder.h"
#include "lib/text.h"

enum { REPORT_DESCRIPTOR = 4 };

#define FILES_HINT "it saw only the system and what --ro or --rw gave it; try --rw . to work here"
#define GL_HINT "its X server had no GLX; try --gl"
#define NETWORK_HINT "it had no network; --forward PORT gives it a port of the host's loopback"

/* What programs say when the sandbox is in their way. */
static const struct {
	const char *text, *hint;
} symptoms[] = {
	{ "o such file", FILES_HINT },
	{ "ead-only file system", FILES_HINT },
	{ "ermission denied", FILES_HINT },
	{ "not found", FILES_HINT },
	{ "annot open", FILES_HINT },
	{ "annot create", FILES_HINT },
	{ "no makefile found", FILES_HINT },
	{ "No rule to make", FILES_HINT },
	{ "ENOENT", FILES_HINT },
	{ "ould not find", FILES_HINT },
	{ "onnection refused", NETWORK_HINT },
	{ "etwork is unreachable", NETWORK_HINT },
	{ "name resolution", NETWORK_HINT },
	{ "GLX", GL_HINT },
	{ "OpenGL", GL_HINT },
	{ "buffered visual", GL_HINT },
};

/* Returns how many more words it used. Those that change nothing here are accepted. */
static size_t take_server_option(
    struct arguments *arguments, const char *const *words, int *screens)
{
	const char *word = words[0], *value = words[1];

	if (text_equal(word, "-screen") && value && words[2]) {
		require_int("the number of the next -screen", value, *screens, *screens);
		++*screens;
		/* After a plus come the bits a pixel, which follow from the depth. */
		arguments_add(
		    arguments, "--screen", format("%.*s", (int)strcspn(words[2], "+"), words[2]));
		return 2;
	}
	if (text_equal(word, "-dpi") && value)
		arguments_add(arguments, "--dpi", value);
	else if (text_equal(word, "+extension") && value && strcasecmp(value, "GLX") == 0)
		arguments_add(arguments, "--gl", NULL);
	else if (text_is_among(word, WORDS("-ac", "-noreset", "+render", "-nocursor")))
		return 0;
	else if (!value ||
	    !(text_equal(word, "-nolisten") ||
		(text_equal(word, "+extension") && strcasecmp(value, "MIT-SHM") != 0) ||
		(text_equal(word, "-extension") && text_is_among(value, WORDS("GLX", "MIT-SHM")))))
		die_usage(
		    "-s takes -screen N WxHxD, -dpi N and +extension GLX, but not \"%s\"", word);
	return 1;
}

static void take_xvfb_run_options(struct arguments *arguments)
{
	const char *option = option_choice(arguments, WORDS("-s", "-as", "--server-args"));
	char *text = copy_string(option ? option_value(arguments, option, NULL) : "");
	struct list words = { 0 };
	int screens = 0;

	for (char *word; (word = strsep(&text, " \t\r\n"));)
		if (*word)
			list_add(&words, word);
	for (size_t i = 0; i < words.count; i++)
		i += take_server_option(arguments, words.items + i, &screens);
	if (arguments->operands.count && *arguments->operands.items[0] == '-')
		die_usage("unknown option \"%s\"; of xvfb-run's, there are -a and -s",
		    arguments->operands.items[0]);
}

/* The keeper's one line on a failure is ours too; its JSON is not. */
static int start_quietly(struct session *session, cJSON *configuration)
{
	struct command command = { .death_signal = SIGTERM };

	json_set_bool(json_set(configuration, "ready", json_object()), "window", false);
	command_pass(&command, open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
	return start_detached(session, configuration, &command);
}

static bool names_a_hidden_file(const cJSON *configuration)
{
	struct list words = json_strings(json_get(configuration, "program"));
	const char *real;

	for (size_t i = 1; i < words.count; i++)
		if ((real = realpath(words.items[i], NULL)) && !in_system_tree(real))
			return true;
	return false;
}

static const char *find_hint(const cJSON *configuration, const cJSON *report)
{
	bool shares = json_first(json_get(configuration, "read_write")) != NULL;

	json_each (seen, json_get(report, "seen"))
		for (size_t i = 0; i < LENGTH(symptoms); i++)
			if (text_equal(seen->valuestring, symptoms[i].text) &&
			    !(shares && text_equal(symptoms[i].hint, FILES_HINT)))
				return symptoms[i].hint;
	/* What went to a terminal, we have not seen. */
	return !shares &&
		(!json_true(report, "all_watched") || names_a_hidden_file(configuration)) ?
	    FILES_HINT :
	    NULL;
}

/* Under xvfb-run, what a program writes in its working directory would have stayed. */
static void mention_lost_files(const struct session *session, const cJSON *configuration)
{
	struct list names = { 0 }, staged = staged_names(configuration);

	list_folder(session->folder, SESSION_RUNTIME, &names);
	for (size_t i = 0; i < names.count; i++) {
		if (text_equal(names.items[i], path_name(GUEST_HOME)) ||
		    list_sorted_contains(&staged, names.items[i]))
			continue;
		warn("the program wrote %s in a folder of its own, which is discarded; try --rw . "
		     "to work here",
		    names.items[i]);
		return;
	}
}

static int run_program(const struct session *session, cJSON **report)
{
	struct list options = { 0 };
	int file = json_memory_file(NULL);

	LIST_ADD(&options, "--report-fd", format("%d", REPORT_DESCRIPTOR));
	for (size_t i = 0; i < LENGTH(symptoms); i++)
		LIST_ADD(&options, "--watch", symptoms[i].text);
	struct command command = guest_exec_command(session, options, (struct list){ 0 });

	command_pass(&command, file, REPORT_DESCRIPTOR);
	int status = process_attend(&command);

	*report = json_read_back(file);
	return status;
}

int verb_run(const struct arguments *given, struct session *session)
{
	struct arguments arguments = *given;
	bool named = session->named;
	cJSON *report;

	take_xvfb_run_options(&arguments);
	arguments_add(&arguments, "--foreground", NULL);
	cJSON *configuration = configure(&arguments, NULL);

	if (!named)
		*session = session_named(session_unique_name("run"));
	if (start_quietly(session, configuration) != EXIT_DONE) {
		session_look(session);
		if (!named && session->folder >= 0)
			warn("kept session %s", session->name);
		return EXIT_RUNNER;
	}
	session_require(session);
	int status = run_program(session, &report);

	/* After the program's own end the keeper is on its way, and must not be taken for stopped.
	 */
	if (!report)
		stop_session(session, NULL);
	session_await_end(session);
	const char *hint = json_integer(json_get(report, "exit"), "code", 0) ?
	    find_hint(configuration, report) :
	    NULL;

	struct list hit = json_strings(json_get(session->record, "limits_hit"));

	if (hit.count && status != EXIT_DONE)
		hint = format("it met its limit of %s; see --limit", list_join(&hit, " and "));
	if (!named && status == EXIT_DONE) {
		mention_lost_files(session, configuration);
		session_discard(session);
	} else if (!named || hint) {
		warn("kept session %s%s%s", session->name,
		    hint ? "; the program ran in a sandbox, where " : "", hint ? hint : "");
	}
	return status;
}
