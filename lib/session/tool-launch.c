#include "lib/session/tool-launch.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/session/recorder.h"

struct launched tool_launch(struct command command, bool undoer)
{
	struct list environment = { 0 };
	int ends[2];

	list_add(&environment, format(RECORDER_VARIABLE "=%d", TOOL_CHANNEL));
	list_extend(
	    &environment, command.environment ? command.environment : (const char *const *)environ);
	command.environment = environment.items;
	make_socket_pair(SOCK_STREAM, ends);
	command_pass(&command, ends[1], STDOUT_FILENO);
	command_pass(&command, ends[1], TOOL_CHANNEL);
	/* Not SIGKILL: a sender must get the chance to release what it holds down. */
	command.death_signal = SIGTERM;
	if (undoer)
		memcpy(command.cue, ends, sizeof(ends));
	struct launched launched = { process_start(&command), ends[0] };

	close(ends[1]);
	return launched;
}

int tool_picture_file(void)
{
	int file = memory_file("", 0);

	if (fchmod(file, 0600) < 0)
		die_system("cannot make a file in memory");
	return file;
}
