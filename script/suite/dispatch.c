/* Handing jobs to GNU parallel, which does all the scheduling, and taking in what comes back. */
#include "script/suite/suite.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/output-file.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/session/records.h"
#include "lib/session/session-folder.h"

/* A host that is cut off must be noticed, and nobody is there to type a password. */
#define SSH_OPTIONS                                                                                \
	" -o BatchMode=yes -o ConnectTimeout=10 -o ServerAliveInterval=5 -o ServerAliveCountMax=3"
#define TRIES "4"

static bool is_remote(const struct suite *suite)
{
	return option_given(suite->arguments, "--sshlogin") ||
	    option_given(suite->arguments, "--sshloginfile");
}

/* parallel gives its command to a shell, and quotes only what it puts in itself. */
static struct list parallel_words(const struct suite *suite)
{
	const struct arguments *arguments = suite->arguments;
	struct list words = { 0 }, worker = { 0 };

	/* It refuses a --tmpdir with an @, a bracket or an accent, so it gets another name for
	 * ours. */
	const char *work = format("/proc/%d/fd/%d", getpid(), open_folder(AT_FDCWD, suite->work));

	LIST_ADD(&words, "parallel", "--plain", "--null", "--files", "--tmpdir", work,
	    "--tagstring", "{#}", "--termseq", "TERM,60000,KILL,100");
	for (size_t i = 0; i < arguments->use_count; i++)
		if (text_is_among(
			arguments->uses[i].name, WORDS("--jobs", "--sshlogin", "--sshloginfile")))
			LIST_ADD(&words, arguments->uses[i].name, arguments->uses[i].value);
	list_add(&worker, "exec xwitness suite");
	for (const char *const *option = WORDS(PLAY_OPTIONS); *option; option++)
		list_add_if(&worker, option_given(arguments, *option), *option);
	list_add(&worker, is_remote(suite) ? "--worker-bundle {/} {}" : "--worker {}");
	if (is_remote(suite))
		LIST_ADD(&words, "--ssh",
		    format("%s" SSH_OPTIONS, option_value(arguments, "--ssh", "ssh")), "--retries",
		    TRIES, "--transferfile", "{}", "--cleanup");
	list_add(&words, list_join(&worker, " "));
	return words;
}

/* rsync keeps only what follows the dot, so a bundle lands in the remote home, under a name of this
 * run's. */
static const char *job_argument(const struct suite *suite, const struct job *job)
{
	if (!is_remote(suite))
		return path_absolute(job->script);
	const char *bundle =
	    format("%s/./%s.tar", suite->work, session_unique_name(".xwitness-job"));

	bundle_make(job->script, bundle);
	return bundle;
}

/* The report is made here, from a bag that has been checked here. Returns what is wrong, or NULL.
 */
static const char *unpack(const char *archive, const char *folder, cJSON **result)
{
	struct command command = { .words = WORDS("tar", "--extract", "--no-same-owner",
				       "--no-same-permissions", "--force-local", "--file", archive,
				       "--directory", folder) };
	const char *bag = format("%s/" BAG_FOLDER, folder);
	int quiet = memory_file("", 0);

	command_pass(&command, quiet, STDERR_FILENO);
	bool whole = path_make(folder, 0777) && process_wait(process_start(&command)) == 0;

	close(quiet);
	if (!whole || !(*result = json_read_file(AT_FDCWD, format("%s/" RESULT_FILE, folder))))
		return "no host gave a result";
	if (!json_get(*result, "session"))
		return NULL;
	struct called reported = call("xwitness",
	    WORDS("report", "--output", format("%s/" REPORT_FILE, folder), "--index",
		"../" INDEX_FILE, "--", bag),
	    NULL, false);

	return json_true(reported.said, "verified") ? NULL : "its bag does not verify";
}

/* One rename makes it count, so an interruption can neither lose half of it nor count it twice. */
static void collect(const struct suite *suite, struct job *job, const char *archive)
{
	const char *draft = format("%s/%s", suite->work, job->id);
	struct buffer text = { 0 };
	cJSON *result = NULL;
	const char *problem = unpack(archive, draft, &result);
	size_t done = 0;

	unlink(archive);
	if (problem) {
		warn("%s: %s", job->script, problem);
		return;
	}
	json_set_string(result, "script", job->script);
	json_set_string(result, "folder", job->id);
	json_set_string(result, "inputs_sha256", job->digest);
	buffer_append_string(&text, json_indented(result));
	output_publish(format("%s/" RESULT_FILE, draft), &text);
	if (rename(draft, format("%s/%s", suite->folder, job->id)) < 0)
		die_system("cannot store the result of %s", job->script);
	job->result = result;
	for (size_t i = 0; i < suite->count; i++)
		done += suite->jobs[i].result != NULL;
	warn("%zu/%zu %s %s%s%s", done, suite->count, job_verdict(job), job->script,
	    json_string(result, "message") ? ": " : "", job_text(job, "message"));
	struct list updated = job_updated(job);

	for (size_t i = 0; i < updated.count; i++)
		warn("%s rewrote %s", job->script, updated.items[i]);
}

/* Each is a job's number, a tab, and the file that has its output. */
static void take_lines(
    const struct suite *suite, const size_t *pending, size_t count, struct buffer *unread)
{
	for (size_t length; (length = strcspn(buffer_string(unread), "\n")) < unread->length;) {
		char *tab;
		unsigned long number = strtoul(unread->data, &tab, 10);

		unread->data[length] = '\0';
		if (*tab == '\t' && number >= 1 && number <= count &&
		    !suite->jobs[pending[number - 1]].result)
			collect(suite, &suite->jobs[pending[number - 1]], tab + 1);
		unread->length -= length + 1;
		memmove(unread->data, unread->data + length + 1, unread->length + 1);
	}
}

bool suite_dispatch(struct suite *suite)
{
	size_t *pending = allocate(suite->count, sizeof(*pending)), count = 0;
	struct buffer arguments = { 0 }, unread = { 0 };
	struct command command = {
		.words = parallel_words(suite).items, .death_signal = SIGTERM, .own_group = true
	};
	int ends[2], signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, 0 });
	char block[4096];

	for (size_t i = 0; i < suite->count; i++) {
		if (suite->jobs[i].result)
			continue;
		const char *argument = job_argument(suite, &suite->jobs[pending[count++] = i]);

		buffer_append(&arguments, argument, strlen(argument) + 1);
	}
	if (!count)
		return true;
	make_pipe(ends);
	command_pass(&command, memory_file(arguments.data, arguments.length), STDIN_FILENO);
	command_pass(&command, ends[1], STDOUT_FILENO);
	struct child parallel = process_start(&command);
	struct pollfd watched[] = { { signals, POLLIN, 0 }, { ends[0], POLLIN, 0 } };

	close(ends[1]);
	for (ssize_t length = 1; length > 0 && poll_until(watched, LENGTH(watched), NO_DEADLINE) &&
	     !watched[0].revents;) {
		if ((length = read(ends[0], block, sizeof(block))) > 0)
			buffer_append(&unread, block, (size_t)length);
		take_lines(suite, pending, count, &unread);
	}
	if (watched[0].revents)
		kill(parallel.pid, SIGTERM);
	process_wait(parallel);
	return !watched[0].revents;
}
