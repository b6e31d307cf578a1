#include "lib/command/call.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/path.h"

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

/* A program that prints bytes says what went wrong in a line: "NAME: MESSAGE". */
static cJSON *error_from_line(const char *line, int status)
{
	const char *colon = strstr(line, ": "),
		   *message = colon ? colon + 2 : format("it ended with status %d", status);

	return json_error("failed", format("%.*s", (int)strcspn(message, "\n"), message));
}

struct called call(
    const char *program, const char *const *words, const struct buffer *input, bool bytes)
{
	if (call_await && !call_await(-1))
		return (struct called){ .status = 1,
			.said = json_error("interrupted", "it was cancelled") };
	int files[] = { memory_file(input ? input->data : "", input ? input->length : 0),
		memory_file("", 0), memory_file("", 0) };
	struct list all = { 0 };

	list_add(&all, path_installed(format(BIN_FOLDER "/%s", program)));
	list_extend(&all, words);
	/* Not SIGKILL: it is to release its keys, and log how it ended. */
	struct command command = { .words = all.items, .death_signal = SIGTERM };

	for (int i = 0; i < 3; i++)
		command_pass(&command, files[i], i);
	struct child child = process_start(&command);

	if (call_await && !call_await(child.pidfd))
		kill(child.pid, SIGTERM);
	int status = process_wait(child);
	struct called called = { .ok = status == 0, .status = status };
	struct buffer output = contents_of(files[1]), errors = contents_of(files[2]),
		      *report = bytes ? &errors : &output;

	called.said = json_parse_object(report->data, report->length);
	if (!called.said && called.ok)
		called.said = json_object();
	if (!called.ok && !json_string(called.said, "message"))
		called.said = error_from_line(errors.data, status);
	if (bytes && called.ok)
		called.bytes = output;
	else
		free(output.data);
	close(files[0]);
	free(errors.data);
	free(all.items);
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
