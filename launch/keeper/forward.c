#include "launch/keeper/keeper.h"

#include <sys/pidfd.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/path.h"

bool forward_start(struct keeper *keeper, int64_t deadline)
{
	const cJSON *ports = keeper->configuration->forward;
	const char *user = keeper->configuration->user;
	struct list words = { 0 };
	char line[1024];
	int output[2];

	if (!json_first(ports))
		return true;
	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/port-relay"), "--session-fd", "3",
	    "--guest-fd", "4");
	list_add_option(&words, "--user", user);
	json_each (port, ports)
		list_add(&words, json_compact(port));
	struct command command = {
		.words = words.items, .environment = (const char *[]){ NULL }, .own_session = true
	};
	int guest = pidfd_open(keeper->guest_init, 0), nothing = json_memory_file(NULL);

	make_pipe(output);
	command_pass(&command, nothing, STDIN_FILENO);
	command_pass(&command, output[1], STDOUT_FILENO);
	command_pass(&command, keeper->log, STDERR_FILENO);
	command_pass(&command, keeper->holder.pidfd, 3);
	command_pass(&command, guest, 4);
	keeper->relay = process_start(&command);
	close(output[1]);
	close(guest);
	close(nothing);
	if (!keeper_await_descriptor(keeper, output[0], deadline))
		return false;
	ssize_t length = read(output[0], line, sizeof(line));
	cJSON *said = length > 0 ? json_parse_object(line, (size_t)length) : NULL;

	close(output[0]);
	if (json_get(said, "ports"))
		return keeper_note(keeper, "forward", said);
	keeper_fail(keeper, "service-failed",
	    json_string(said, "message") ? json_string(said, "message") :
					   "the relay of the forwarded ports did not start");
	return false;
}
