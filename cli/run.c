/* run: a session that lasts as long as one program, which has the caller's stdio. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/configure/configure.h"
#include "cli/strays.h"
#include "cli/verbs.h"
#include "cli/xvfb-run.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/cause.h"
#include "lib/session/hint.h"
#include "lib/session/log-reader.h"
#include "lib/session/trees.h"

enum { ENDING_DESCRIPTOR = 4 };

/* --put and a profile describe a sandbox of their own. */
static struct configuration *configure_run(const struct arguments *given)
{
	bool isolated = option_given(given, "--isolated") || option_given(given, "--put") ||
	    profile_name(given);
	struct arguments arguments = xvfb_run_translate(given, !isolated);

	arguments_add(&arguments, "--foreground", NULL);
	if (!isolated)
		arguments_add(&arguments, "--share-caller", NULL);
	return configure(&arguments, NULL);
}

/* -1 if there is none. /dev/stdout is the usual one, and is not to be opened anew. */
static int open_error_file(const char *path)
{
	int file = -1;

	if (text_is_among(path, WORDS("/dev/stdout", "/dev/stderr")))
		return text_equal(path, "/dev/stdout") ? STDOUT_FILENO : STDERR_FILENO;
	if (path && (file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666)) < 0)
		die_system("cannot write %s", path);
	return file;
}

static void copy_server_log(const struct session *session, int file)
{
	if (file < 0 || !session->record)
		return;
	struct buffer text = text_for_terminal(
	    log_read(session->folder, json_integer(session->record, "generation", 0), "xvfb"));

	if (!write_all(file, text.data, text.length))
		warn("cannot write the X server's log to the file given to -e");
}

/* The keeper's one line on a failure is ours too; its JSON is not. */
static int start_quietly(struct session *session, struct configuration *configuration)
{
	struct command command = { .death_signal = SIGTERM };

	configuration->ready = json_object();
	json_set_bool(configuration->ready, "window", false);
	command_pass(&command, open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
	return start_detached(session, configuration, &command);
}

/* In an isolated run, the working directory would go with the session. */
static bool wrote_files(const struct session *session, const struct configuration *configuration)
{
	struct list names = { 0 }, staged = staged_names(configuration);

	list_folder(session->folder, SESSION_RUNTIME, &names);
	for (size_t i = 0; i < names.count; i++) {
		if (text_equal(names.items[i], path_name(GUEST_HOME)) ||
		    list_sorted_contains(&staged, names.items[i]))
			continue;
		warn("the program wrote %s in a folder of its own, which is kept: "
		     "%s/" SESSION_RUNTIME,
		    names.items[i], session->path);
		return true;
	}
	return false;
}

static int run_program(const struct session *session, cJSON **report)
{
	struct list options = { 0 };
	int file = json_memory_file(NULL);

	LIST_ADD(&options, "--report-fd", format("%d", ENDING_DESCRIPTOR));
	struct command command = guest_exec_command(session, options, (struct list){ 0 });

	command_pass(&command, file, ENDING_DESCRIPTOR);
	int status = process_stand_in(&command);

	*report = json_read_back(file);
	return status;
}

/* The last thing that we do, since it reads the program's words, and so confines us first. */
static void explain_failure(const struct session *session, const cJSON *report, bool named)
{
	struct list hit = json_strings(json_get(session->record, "limits_hit")), said = { 0 };
	const char *output = json_string(report, "output"), *here = path_absolute(".");
	struct buffer text = { 0 };

	confine(&(struct confinement){ .calls = CALLS_READ | CALLS_LINKS });
	buffer_append_string(&text, output ? output : "");
	struct list lines = cause_lines(text);
	const char *cause = cause_find(lines), *hint = NULL;

	if (hit.count)
		hint = format("it met its limit of %s; see --limit", list_join(&hit, " and "));
	else if (report)
		hint = hint_find(session->record, lines, cause, here);
	list_add(&said, format("kept session %s", session->name));
	if (cause)
		list_add(&said, format("the program said: %s", cause));
	if (hint)
		list_add(&said, hint);
	/* It is the program that failed, and not the command, so the line does not name that. */
	if (!named || hint)
		fprintf(stderr, "xwitness: %s\n", text_inert(list_join(&said, "; ")));
}

int verb_run(const struct arguments *arguments, struct session *session)
{
	struct configuration *configuration = configure_run(arguments);
	cJSON *report;
	int error_file = open_error_file(option_value(arguments, "--error-file", NULL));
	bool named = session->named;

	if (!named)
		*session = session_named(session_unique_name("run"));
	if (start_quietly(session, configuration) != EXIT_DONE) {
		session_look(session);
		copy_server_log(session, error_file);
		if (!named && session->folder >= 0)
			warn("kept session %s", session->name);
		return EXIT_RUNNER;
	}
	session_require(session);
	struct strays strays = strays_hold(session, configuration);
	int status = run_program(session, &report);

	/* After the program's own end the keeper is on its way, and must not be taken for stopped.
	 */
	if (!report)
		stop_session(session, NULL);
	session_await_end(session);
	copy_server_log(session, error_file);
	bool rescued = strays_rescue(strays, session, configuration) ||
	    (status == EXIT_DONE && !named && wrote_files(session, configuration));

	if (status != EXIT_DONE || rescued)
		mention_many_kept();
	if (status != EXIT_DONE) {
		explain_failure(session, report, named);
	} else if (!named && !rescued) {
		session_discard(session);
	}
	return status;
}
