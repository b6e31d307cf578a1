#include "lib/command/call.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/resident.h"
#include "lib/base/text.h"
#include "lib/session/cause.h"

bool (*call_await)(int descriptor);

/* Closes it. */
static struct buffer contents_of(int file)
{
	struct buffer contents = { 0 };

	if (lseek(file, 0, SEEK_SET) == 0)
		read_bounded(file, SIZE_MAX, &contents);
	buffer_string(&contents);
	close(file);
	return contents;
}

/* For a program that is not ours, or has crashed. What it said is for the caller, not the record.
 */
static cJSON *unexplained(int status, struct buffer errors)
{
	const char *summary = format("it ended with status %d", status),
		   *cause = cause_find(cause_lines(errors));
	cJSON *error = json_error("failed", cause ? format("%s: %s", summary, cause) : summary);

	json_set_string(error, "summary", summary);
	return error;
}

/* With the variable that has it report to REPORT_DESCRIPTOR. */
static struct list listening_environment(int reported)
{
	struct list environment = { 0 };

	list_add(&environment, report_variable(reported));
	list_extend(&environment, (const char *const *)environ);
	return environment;
}

static int run_afresh(const struct command *command)
{
	struct child child = process_start(command);

	if (call_await && !call_await(child.pidfd))
		kill(child.pid, SIGTERM);
	return process_wait(child);
}

static struct resident planner;

static void stop_planner(void)
{
	resident_stop(&planner);
}

/* See command-resident(8). A caller that takes only a few steps is spared the cost of starting it.
 */
static int run_in_resident(const struct command *command)
{
	enum { FIRST_RESIDENT_STEP = 3 };
	static int steps;
	const char *const *words =
	    command->words + (text_equal(command->words[1], "--session") ? 3 : 1);

	if (!text_is_among(*words, WORDS("key", "type", "mouse", "screenshot")))
		return EXIT_NOT_TAKEN;
	if (steps == 0)
		atexit(stop_planner);
	steps += steps < FIRST_RESIDENT_STEP;
	if (steps < FIRST_RESIDENT_STEP)
		return EXIT_NOT_TAKEN;
	if (!planner.child.pid)
		planner = resident_start((struct command){
		    .words = WORDS(path_installed(LIBEXEC_FOLDER "/command-resident")),
		    .death_signal = SIGTERM });
	bool taken = resident_order(&planner, command),
	     cancelled = taken && call_await && !call_await(planner.door);

	if (cancelled)
		kill(planner.child.pid, SIGTERM);
	int status = taken ? resident_wait(&planner) : EXIT_NOT_TAKEN;

	if (cancelled || !taken)
		stop_planner();
	return cancelled && status == EXIT_NOT_TAKEN ? 128 + SIGTERM : status;
}

struct called call(
    const char *program, const char *const *words, const struct buffer *input, bool bytes)
{
	if (call_await && !call_await(-1))
		return (struct called){ .status = 1,
			.said = json_error("interrupted", "it was cancelled") };
	int files[] = { memory_file(input ? input->data : "", input ? input->length : 0),
		memory_file("", 0), memory_file("", 0) };
	int reported = memory_file("", 0);
	struct list all = { 0 }, environment = listening_environment(reported);

	list_add(&all,
	    path_installed(strchr(program, '/') ? program : format(BIN_FOLDER "/%s", program)));
	list_extend(&all, words);
	/* Not SIGKILL: it is to release its keys, and log how it ended. */
	struct command command = {
		.words = all.items, .environment = environment.items, .death_signal = SIGTERM
	};

	command_pass(&command, reported, REPORT_DESCRIPTOR);
	for (int i = 0; i < 3; i++)
		command_pass(&command, files[i], i);
	int status = text_equal(program, "xwitness") ? run_in_resident(&command) : EXIT_NOT_TAKEN;

	if (status == EXIT_NOT_TAKEN && lseek(files[0], 0, SEEK_SET) == 0)
		status = run_afresh(&command);
	struct called called = { .ok = status == 0, .status = status };
	struct buffer output = contents_of(files[1]), errors = contents_of(files[2]),
		      *report = bytes ? &errors : &output;

	called.said = json_parse_object(report->data, report->length);
	if (!called.said && called.ok)
		called.said = json_object();
	if (!called.ok && !json_string(called.said, "message"))
		called.said = json_read_back(reported);
	if (!called.ok && !json_string(called.said, "message"))
		called.said = unexplained(status, errors);
	if (bytes && called.ok)
		called.bytes = output;
	else
		release(output.data);
	close(files[0]);
	close(reported);
	release(environment.items);
	release(errors.data);
	release(all.items);
	return called;
}

struct called call_serve(
    const char *session, const char *const *words, bool quietly, struct child *server)
{
	int ready[2], output = json_memory_file(NULL),
		      nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
	struct list all = { 0 };

	LIST_ADD(&all, path_installed(BIN_FOLDER "/xwitness"), "serve", "--session", session,
	    "--notify-fd", "3");
	list_extend(&all, words);
	/* A terminal's Ctrl-C is for us, and we then stop it in order. */
	struct command command = { .words = all.items, .death_signal = SIGTERM, .own_group = true };

	make_pipe(ready);
	command_pass(&command, nowhere, STDIN_FILENO);
	command_pass(&command, output, STDOUT_FILENO);
	command_pass(&command, quietly ? nowhere : STDERR_FILENO, STDERR_FILENO);
	command_pass(&command, ready[1], 3);
	*server = process_start(&command);
	close(ready[1]);
	struct called called = { .ok = (!call_await || call_await(ready[0])) &&
		    read(ready[0], &(char){ 0 }, 1) == 1 };

	if (!called.ok) {
		kill(server->pid, SIGTERM);
		called.status = process_wait(*server);
		called.said = json_read_back(output);
	}
	if (!called.ok && !json_string(called.said, "error"))
		called.said = json_error("interrupted", "the start was cut short");
	close(ready[0]);
	close(output);
	close(nowhere);
	return called;
}
