#include "lib/session/tool-launch.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/session/recorder.h"

static void connect_channel(struct command *command, int ends[2])
{
	struct list environment = { 0 };

	list_add(&environment, format(RECORDER_VARIABLE "=%d", TOOL_CHANNEL));
	list_extend(&environment,
	    command->environment ? command->environment : (const char *const *)environ);
	command->environment = environment.items;
	make_socket_pair(SOCK_STREAM, ends);
	command_pass(command, ends[1], STDOUT_FILENO);
	command_pass(command, ends[1], TOOL_CHANNEL);
}

struct launched tool_launch(struct command command, bool undoer)
{
	int ends[2];

	connect_channel(&command, ends);
	/* Not SIGKILL: a sender must get the chance to release what it holds down. */
	command.death_signal = SIGTERM;
	if (undoer)
		memcpy(command.cue, ends, sizeof(ends));
	struct launched launched = { process_start(&command), ends[0], NULL };

	close(ends[1]);
	return launched;
}

struct launched tool_order(struct resident *resident, struct command command)
{
	int ends[2];

	connect_channel(&command, ends);
	bool taken = resident_order(resident, &command);

	close(ends[1]);
	return (struct launched){ resident->child, taken ? ends[0] : -1, resident };
}

int tool_picture_file(void)
{
	int file = memory_file("", 0);

	if (fchmod(file, 0600) < 0)
		die_system("cannot make a file in memory");
	return file;
}
