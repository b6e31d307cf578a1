/* doctor: find what would stop a session, by running one, and say how to mend each thing. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "launch/programs.h"
#include "launch/xwitness/configuration.h"
#include "launch/xwitness/verbs.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/session-folder.h"
#include "lib/text.h"

struct findings {
	cJSON *checks;
	struct list fixes;
};

/* fix is NULL if the check passed. */
static void note(struct findings *findings, const char *name, const char *detail, const char *fix)
{
	cJSON *check = json_append(findings->checks, json_object());

	json_set_string(check, "check", name);
	json_set_bool(check, "ok", !fix);
	json_set_string(check, fix ? "fix" : "detail", fix ? fix : detail);
	if (fix)
		list_add(&findings->fixes, fix);
}

/* One finding a package, from the first of its programs that is missing. */
static void check_packages(struct findings *findings)
{
	for (const struct system_program *first = system_programs, *next; first->name;
	     first = next) {
		const char *fix = NULL;

		for (next = first; text_equal(next->package, first->package); next++)
			if (!fix && !system_program_path(next))
				fix = system_program_advice(next);
		note(findings, first->package, system_program_path(first), fix);
	}
}

/* --disable-userns came with 0.8. */
static void check_bubblewrap(struct findings *findings)
{
	struct buffer output = { 0 };
	int version[3] = { 0 };

	process_capture(&(struct command){ .words = WORDS("bwrap", "--version") }, &output);
	output.data[strcspn(output.data, "\n")] = '\0';
	const char *number = strchr(output.data, ' ');
	bool old = number && parse_integers(number + 1, '.', 3, version) && version[0] == 0 &&
	    version[1] < 8;

	note(findings, "bubblewrap-version", output.data,
	    old ? format("%s is too old; install 0.8 or later, as in Debian 12 and Ubuntu 24.04",
		      output.data) :
		  NULL);
}

/* The profile's own program is found and its inputs are staged, but a stand-in is what runs. */
static cJSON *trial_configuration(const struct arguments *arguments)
{
	struct arguments trial = *arguments;
	struct list stand_in = { 0 };

	list_add(&stand_in, "cat");
	if (!option_given(arguments, "--profile"))
		trial.operands = stand_in;
	cJSON *configuration = configure(&trial);

	json_set_strings(configuration, "program", &stand_in);
	configure_program(configuration, ".");
	json_set_bool(json_set(configuration, "ready", json_object()), "window", false);
	return configuration;
}

static void check_session(struct findings *findings, const struct arguments *arguments)
{
	struct session session = session_named(format("doctor-%d", getpid()));
	const cJSON *configuration = trial_configuration(arguments);
	int output = memory_file("", 0);
	struct command command = { .death_signal = SIGTERM };
	struct buffer text = { 0 };

	session_look(&session);
	if (session.folder >= 0)
		die(EXIT_REFUSED, "busy", "the session \"%s\" is in the way; try again",
		    session.name);
	command_pass(&command, output, STDOUT_FILENO);
	command_pass(&command, open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
	int status = start_detached(&session, configuration, &command);

	if (lseek(output, 0, SEEK_SET) < 0 || !read_bounded(output, RECORD_LIMIT, &text))
		die_system("cannot read the trial session's result");
	const char *message = json_string(json_parse_object(text.data, text.length), "message");

	note(findings, "session",
	    "a private X server and a sandbox started, and passed their checks",
	    status == EXIT_DONE ? NULL :
		message		? message :
				  "a trial session failed without a word");
	session_look(&session);
	stop_session(&session, NULL);
	if (session.folder >= 0)
		session_discard(&session);
}

int verb_doctor(const struct arguments *arguments, struct session *session)
{
	cJSON *result = json_object();
	struct findings findings = { json_array(), { 0 } };

	(void)session;
	options_expect(arguments, 0, 0);
	check_packages(&findings);
	if (!findings.fixes.count)
		check_bubblewrap(&findings);
	if (!findings.fixes.count)
		check_session(&findings, arguments);
	json_set_bool(result, "ok", !findings.fixes.count);
	json_set(result, "checks", findings.checks);
	if (findings.fixes.count) {
		die_add_details(json_compact(result));
		die(EXIT_REFUSED, "not-ready", "%s", list_join(&findings.fixes, "; "));
	}
	json_print(result);
	return EXIT_DONE;
}
