#include "agent/call.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/path.h"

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
static cJSON *error_from_line(const char *line)
{
	const char *colon = strstr(line, ": "),
		   *message = colon ? colon + 2 : "it ended without a word";

	return json_error("failed", format("%.*s", (int)strcspn(message, "\n"), message));
}

struct called call(
    const char *program, const char *const *words, const struct buffer *input, bool bytes)
{
	if (call_await && !call_await(-1))
		return (struct called){ .said = json_error("interrupted", "it was cancelled") };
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
	struct called called = { .ok = process_wait(child) == 0 };
	struct buffer output = contents_of(files[1]), errors = contents_of(files[2]),
		      *report = bytes ? &errors : &output;

	called.said = json_parse_object(report->data, report->length);
	if (!called.said || (!called.ok && !json_string(called.said, "message"))) {
		called.ok = false;
		called.said = error_from_line(errors.data);
	}
	if (bytes && called.ok)
		called.bytes = output;
	else
		free(output.data);
	close(files[0]);
	free(errors.data);
	free(all.items);
	return called;
}
