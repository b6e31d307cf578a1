#include "lib/session/records.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/helper.h"
#include "lib/base/path.h"

struct change change_prepare(const char *verb, const char *session_path)
{
	struct command command = { .words = WORDS(path_installed(BIN_FOLDER "/recordctl"), verb,
				       session_path) };
	int ends[2];

	make_socket_pair(SOCK_STREAM, ends);
	command_pass(&command, ends[1], STDIN_FILENO);
	command_pass(&command, ends[1], STDOUT_FILENO);
	struct change change = { verb, process_start(&command), ends[0] };

	close(ends[1]);
	return change;
}

void change_tell(const struct change *change, const cJSON *facts)
{
	char *text = facts ? json_compact(facts) : copy_string("");

	/* If it has ended already, its error is there to read. */
	send_all(change->line, text, strlen(text));
	shutdown(change->line, SHUT_WR);
	release(text);
}

cJSON *change_hear(struct change *change)
{
	cJSON *said = helper_ask(change->line, "", 0);

	if (said && !json_get(said, "error"))
		return said;
	/* Only its status tells its own error from one that it has put on record. */
	int status = process_wait(change->recorder);

	if (!said)
		die(EXIT_SYSTEM, "not-recorded", "recordctl %s ended with status %d", change->verb,
		    status);
	if (status != EXIT_DONE) {
		json_print(said);
		exit(status);
	}
	close(change->line);
	change->verb = NULL;
	return said;
}

void change_close(struct change *change)
{
	if (!change->verb)
		return;
	kill(change->recorder.pid, SIGKILL);
	process_wait(change->recorder);
	close(change->line);
	change->verb = NULL;
}

cJSON *change_record(const char *verb, const char *session_path, const cJSON *facts)
{
	struct change change = change_prepare(verb, session_path);

	change_tell(&change, facts);
	cJSON *said = change_hear(&change);

	change_close(&change);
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
