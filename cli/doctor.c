/* doctor: find what would stop a session, by running one, and say how to mend each thing. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/configure/configure.h"
#include "cli/verbs.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/programs.h"

#define STAND_IN "cat"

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
static void check_packages(struct findings *findings, const struct configuration *configuration)
{
	for (const struct program *first = program_next(NULL, configuration), *next; first;
	     first = next) {
		const char *fix = NULL;

		for (next = first; next &&
		     (next->package == first->package || text_equal(next->package, first->package));
		     next = program_next(next, configuration))
			if (!fix && !program_path(next))
				fix = program_advice(next);
		note(findings, first->package ? first->package : "xwitness", program_path(first),
		    fix);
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

/* The profile's inputs are staged and its network is made, but a stand-in is what runs. */
static void put_in_stand_in(struct configuration *configuration)
{
	configuration->program = (struct list){ 0 };
	list_add(&configuration->program, STAND_IN);
	configure_program(configuration, ".");
	configuration->ready = json_object();
	json_set_bool(configuration->ready, "window", false);
	configuration->time_service = configuration->preload = configuration->shutdown = NULL;
}

static void check_session(struct findings *findings, const struct configuration *configuration)
{
	struct session session = session_named(format("doctor-%d", getpid()));
	int output = json_memory_file(NULL);
	struct command command = { .death_signal = SIGTERM };

	session_look(&session);
	if (session.folder >= 0)
		die(EXIT_REFUSED, "busy", "the session \"%s\" is in the way; try again",
		    session.name);
	command_pass(&command, output, STDOUT_FILENO);
	command_pass(&command, open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
	int status = start_detached(&session, configuration, &command);
	const char *message = json_string(json_read_back(output), "message");

	note(findings, "session",
	    "a private X server and a sandbox started, and passed their checks",
	    status == EXIT_DONE ? NULL :
		message		? message :
				  "a trial session failed, and gave no reason");
	session_look(&session);
	stop_session(&session, NULL);
	if (session.folder >= 0)
		session_discard(&session);
}

int verb_doctor(const struct arguments *arguments, struct session *session)
{
	cJSON *result = json_object();
	struct findings findings = { json_array(), { 0 } };
	struct arguments trial = *arguments;
	struct list missing = { 0 };

	(void)session;
	if (!profile_name(arguments))
		list_add(&trial.operands, STAND_IN);
	struct configuration *configuration = configure(&trial, &missing);

	check_packages(&findings, configuration);
	if (!findings.fixes.count)
		check_bubblewrap(&findings);
	note(&findings, "landlock",
	    landlock_abi() ? format("version %d", landlock_abi()) :
			     "absent from this kernel, so only seccomp and file modes limit which "
			     "files a tool can open",
	    NULL);
	bool can_try = !findings.fixes.count;

	for (size_t i = 0; i < missing.count; i++)
		note(&findings, "input", NULL, missing.items[i]);
	if (missing.count)
		configuration->inputs = NULL;
	put_in_stand_in(configuration);
	if (can_try)
		check_session(&findings, configuration);
	json_set_bool(result, "ok", !findings.fixes.count);
	json_set(result, "checks", findings.checks);
	if (findings.fixes.count) {
		die_add_details(json_compact(result));
		die(EXIT_REFUSED, "not-ready", "%s", list_join(&findings.fixes, "; "));
	}
	json_print(result);
	return EXIT_DONE;
}
