/* script-suite: play scripts side by side, here or on other hosts, and gather their results. */
#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/command.h"
#include "lib/session/records.h"
#include "script/suite/suite.h"

enum { ID_DIGITS = 10 };

/* The same for the same script, whatever others are named with it; and safe in a link. */
static const char *make_id(const char *script)
{
	const char *real = format("%s/%s", realpath(path_parent(script), NULL), path_name(script));
	char *name = format("%.60s", path_name(script));

	for (char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at))
			*at = '_';
	return format("%s-%.*s", name, ID_DIGITS, digest_bytes(real, strlen(real)).text);
}

/* A result that someone has renamed or copied, to keep it, is theirs. */
static bool is_ours(const struct suite *suite, const char *name)
{
	return text_equal(
	    json_string(json_read_file(AT_FDCWD, format("%s/%s/" RESULT_FILE, suite->folder, name)),
		"folder"),
	    name);
}

static void list_jobs(struct suite *suite, struct list scripts)
{
	cJSON *seen = json_object();

	suite->jobs = allocate(scripts.count, sizeof(*suite->jobs));
	for (size_t i = 0; i < scripts.count; i++) {
		const char *digest = bundle_digest(scripts.items[i]);
		struct job job = { scripts.items[i], make_id(scripts.items[i]), digest, NULL };

		if (!json_get(seen, job.id))
			suite->jobs[suite->count++] = job;
		json_set_bool(seen, job.id, true);
	}
}

/* Only in a folder with our marker is anything deleted. Its lock keeps a second suite out. */
static void claim_folder(struct suite *suite, const char *given)
{
	struct list names = { 0 };

	if (!path_make(given, 0777) || !(suite->folder = realpath(given, NULL)) ||
	    !list_folder(AT_FDCWD, suite->folder, &names))
		die_system("cannot make %s", given);
	if (names.count && !list_sorted_contains(&names, SUITE_MARKER))
		die(EXIT_USAGE, "bad-file",
		    "%s holds other things; give --output a folder that is new, empty, or a "
		    "suite's",
		    given);
	if (flock(
		open(format("%s/" SUITE_MARKER, suite->folder), O_RDWR | O_CREAT | O_CLOEXEC, 0666),
		LOCK_EX | LOCK_NB) < 0)
		die(EXIT_REFUSED, "busy", "another suite is writing to %s", given);
	for (size_t i = 0; i < names.count; i++)
		if (text_starts_with(names.items[i], ".work-") ||
		    (is_ours(suite, names.items[i]) && !option_given(suite->arguments, "--resume")))
			remove_tree(format("%s/%s", suite->folder, names.items[i]));
	if (!(suite->work = mkdtemp(format("%s/.work-XXXXXX", suite->folder))))
		die_system("cannot write in %s", given);
}

/* A script is run again if it, or a file that it names, has changed since. */
static void take_earlier_results(const struct suite *suite)
{
	for (struct job *job = suite->jobs; job < suite->jobs + suite->count; job++) {
		const char *folder = format("%s/%s", suite->folder, job->id);

		job->result = json_read_file(AT_FDCWD, format("%s/" RESULT_FILE, folder));
		if (text_equal(json_string(job->result, "inputs_sha256"), job->digest) &&
		    (json_true(job->result, "passed") ||
			!option_given(suite->arguments, "--update")))
			continue;
		job->result = NULL;
		remove_tree(folder);
	}
}

static void check_options(const struct arguments *arguments)
{
	bool remote =
	    option_given(arguments, "--sshlogin") || option_given(arguments, "--sshloginfile");

	option_needs(arguments, WORDS("--ssh"), remote, "--sshlogin");
	option_needs(arguments, WORDS("--update"), !remote, "this host alone");
	for (const char *const *program = WORDS("parallel", remote ? "rsync" : NULL); *program;
	     program++)
		if (!path_search(*program, path_of_caller()))
			die(EXIT_REFUSED, "missing-dependency",
			    "a suite needs %s; run: sudo apt-get install %s", *program, *program);
}

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_SUITE, AS_COMMAND, (const char *const *)argv + (argc > 0));
	const char *const *operands = arguments.operands.items;
	struct suite suite = { &arguments, NULL, NULL, NULL, 0 };

	/* A bundle is named twice: as it is on another host, and as it is here. */
	if (option_choice(&arguments, WORDS("--worker", "--worker-bundle")))
		return job_run(operands[operands[1] && access(operands[0], F_OK) < 0],
		    option_given(&arguments, "--worker-bundle"), &arguments);
	check_options(&arguments);
	list_jobs(&suite, arguments.operands);
	claim_folder(&suite, option_value(&arguments, "--output", "xwitness-results"));
	take_earlier_results(&suite);
	/* Jobs here are to run this very xwitness, under a shell whose ways we know. */
	setenv("PATH", format("%s:%s", path_installed(BIN_FOLDER), path_of_caller()), true);
	setenv("PARALLEL_SHELL", "/bin/sh", true);
	bool finished = suite_dispatch(&suite);
	cJSON *summary = suite_summarize(&suite);
	int64_t failed = json_integer(summary, "failed", 0),
		missing = json_integer(summary, "not_run", 0);

	remove_tree(suite.work);
	if (failed || missing) {
		die_add_details(json_compact(summary));
		die(EXIT_REFUSED, finished ? "suite-failed" : "interrupted",
		    "of %zu scripts, %d failed and %d did not run%s; see %s", suite.count,
		    (int)failed, (int)missing, missing ? " (--resume runs those)" : "",
		    json_string(summary, "index"));
	}
	json_print(summary);
	return EXIT_DONE;
}
