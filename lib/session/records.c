#include "lib/session/records.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/path.h"
#include "lib/base/process.h"

cJSON *change_record(const char *verb, const char *session_path, const cJSON *facts)
{
	int input = json_memory_file(facts);
	struct command command = { .words = WORDS(path_installed(BIN_FOLDER "/recordctl"), verb,
				       session_path) };
	struct buffer output = { 0 };

	command_pass(&command, input, STDIN_FILENO);
	int status = process_capture(&command, &output);
	cJSON *said = json_parse_object(output.data, output.length);

	close(input);
	release(output.data);
	if (!said)
		die(EXIT_SYSTEM, "not-recorded", "recordctl %s ended with status %d", verb, status);
	if (status != EXIT_DONE) {
		json_print(said);
		exit(status);
	}
	return said;
}

int record_event(const char *session_path, const char *action, const cJSON *facts,
    const char *option, bool quietly)
{
	struct command command = { .words = WORDS(path_installed(BIN_FOLDER "/recordctl"), "event",
				       session_path, action, option) };
	struct buffer output = { 0 };

	command_pass(&command, json_memory_file(facts), STDIN_FILENO);
	if (quietly)
		command_pass(&command, json_memory_file(NULL), STDERR_FILENO);
	return process_capture(&command, &output);
}

static bool run_quietly(const char *const *words)
{
	struct command command = { .words = words };
	int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

	command_pass(&command, nowhere, STDOUT_FILENO);
	command_pass(&command, nowhere, STDERR_FILENO);
	int status = process_wait(process_start(&command));

	close(nowhere);
	return status == 0;
}

void remove_tree(const char *path)
{
	const char *const *remove = WORDS("rm", "-rf", "--one-file-system", "--", path);

	if (faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) < 0 || run_quietly(remove))
		return;
	run_quietly(WORDS("chmod", "-R", "u+rwx", "--", path));
	if (!run_quietly(remove))
		die(EXIT_SYSTEM, "system", "cannot remove all of %s", path);
}
