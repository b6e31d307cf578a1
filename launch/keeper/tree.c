/* Starting session-ns with s6-svscan in it, and seeing them gone. */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/programs.h"
#include "lib/session/scratch.h"
#include "lib/session/session-folder.h"
#include "lib/session/trace-line.h"
#include "lib/session/trees.h"

static struct list holder_command(const struct keeper *keeper)
{
	struct list words = { 0 }, paths = guest_mounts(keeper->configuration);

	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/session-ns"), "--gate-fd",
	    format("%d", FD_GATE));
	LIST_ADD(&words, "--bind", path_installed(BIN_FOLDER), SCRATCH "/" BIN_FOLDER);
	LIST_ADD(&words, "--bind", path_installed(LIBEXEC_FOLDER), SCRATCH "/" LIBEXEC_FOLDER);
	LIST_ADD(&words, "--bind", keeper->path, SCRATCH "/session");
	LIST_ADD(&words, "--bind", format("%s/" SESSION_RUNTIME, keeper->path), SCRATCH "/runtime");
	LIST_ADD(&words, "--bind",
	    format("%s/" SESSION_LOGS "/%s", keeper->path, generation_name(keeper->generation)),
	    SCRATCH "/logs");
	for (size_t i = 0; i < paths.count; i++)
		LIST_ADD(&words, "--bind", paths.items[i], mount_source(i));
	/* Elsewhere a program may be hidden by the new /tmp, or out of the sandbox user's reach. */
	each_program (program, keeper->configuration)
		if (program->package && !in_system_tree(program_path(program)))
			LIST_ADD(
			    &words, "--bind", program_path(program), program_launch_path(program));
	if (json_get(keeper->configuration->network, "tap"))
		list_add(&words, "--tun");
	if (keeper->configuration->a11y)
		LIST_ADD(&words, "--sockets", SCRATCH_BUS, "--sockets", SCRATCH_CONTROLS);
	LIST_ADD(&words, "s6-svscan", SCRATCH "/scan");
	return words;
}

/* Returns our end. */
static int add_line(struct command *command, int type, int theirs)
{
	int ends[2];

	make_socket_pair(type, ends);
	command_pass(command, ends[1], theirs);
	return ends[0];
}

/* Returns our end of the gate. */
static int start_holder(struct keeper *keeper)
{
	struct command command = { .words = holder_command(keeper).items,
		.environment = service_environment(keeper).items,
		.own_session = true };
	int gate = add_line(&command, SOCK_STREAM, FD_GATE), input[2];

	keeper->control = add_line(&command, SOCK_SEQPACKET, FD_CONTROL);
	keeper->logger = add_line(&command, SOCK_SEQPACKET, FD_LOGGER);
	keeper->time_service = add_line(&command, SOCK_STREAM, FD_TIME);
	keeper->server = add_line(&command, SOCK_STREAM, FD_SERVER);
	keeper->socket_gate = add_line(&command, SOCK_STREAM, FD_SOCKET_GATE);
	if (setsockopt(keeper->control, SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int)) < 0)
		die_system("cannot ask for credentials");
	/* We hold it open, so that a guest that reads its input sees no end of file. */
	make_pipe(input);
	keeper->guest_input = input[1];
	command_pass(&command, input[0], FD_INPUT);
	command_pass(&command, open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	command_pass(&command, guest_environment_file(keeper->configuration), FD_ENVIRONMENT);
	size_t theirs_alone = command.handover_count;

	keeper->network_report = json_memory_file(NULL);
	command_pass(&command, keeper->network_report, FD_NETWORK_REPORT);
	memos_lend(keeper, &command);
	command_pass(&command, keeper->tree_lock, FD_LOCK);
	command_pass(&command, keeper->log, STDOUT_FILENO);
	command_pass(&command, keeper->log, STDERR_FILENO);
	keeper->holder = process_start(&command);
	for (size_t i = 0; i < theirs_alone; i++)
		close(command.handovers[i].ours);
	return gate;
}

/* Not inotify, whose instances are few, and slow to close. The folders must stay open. */
static void watch_for_files(struct keeper *keeper)
{
	keeper->notices = signal_descriptor((const int[]){ SIGIO, 0 });
	keeper->ended = open_folder(keeper->scratch, ENDED_FOLDER);
	if (fcntl(keeper->sockets, F_NOTIFY, DN_CREATE | DN_MULTISHOT) < 0 ||
	    fcntl(keeper->ended, F_NOTIFY, DN_CREATE) < 0)
		die_system("cannot watch the session's folders");
}

bool tree_start(struct keeper *keeper, int64_t deadline)
{
	int gate = start_holder(keeper);
	char pid[32] = "";

	if (!keeper_await_descriptor(keeper, gate, deadline) ||
	    read(gate, pid, sizeof(pid) - 1) <= 0)
		return false;
	keeper->first.pid = (pid_t)strtol(pid, NULL, 10);
	keeper->first.pidfd = pidfd_open(keeper->first.pid, 0);
	keeper->scratch =
	    open_folder(AT_FDCWD, format("/proc/%d/root" SCRATCH, keeper->holder.pid));
	keeper->sockets =
	    open_folder(AT_FDCWD, format("/proc/%d/root/tmp/.X11-unix", keeper->holder.pid));
	if (keeper->first.pidfd < 0 || keeper->scratch < 0)
		return false;
	scratch_fill(keeper);
	watch_for_files(keeper);
	bool opened = write_all(gate, "\n", 1);

	close(gate);
	return opened;
}

static bool has_ended(const struct keeper *keeper, const char *service)
{
	return keeper->ended >= 0 && faccessat(keeper->ended, service, F_OK, 0) == 0;
}

/* Before the tree goes down, since that ends the other services too. */
static void find_dead_service(struct keeper *keeper)
{
	struct ending *ending = &keeper->ending;
	bool lost_client = has_ended(keeper, "wm") ||
	    (!ending->signalled && (ending->guest_ended || has_ended(keeper, "guest")));

	/* A client also ends when its server dies, and may be the quicker about it. */
	ending->x_server_died = has_ended(keeper, "xvfb") ||
	    (lost_client && !ending->tree_ended && !server_answers(keeper));
	for (const struct service *service = optional_services;
	     service->names[0] && !ending->x_server_died; service++)
		for (const char *const *name = service->names; *name; name++)
			if (has_ended(keeper, *name))
				ending->dead_service = service;
}

void tree_stop(struct keeper *keeper)
{
	struct ending *ending = &keeper->ending;

	ending->processes_gone = !keeper->holder.pid;
	if (!keeper->holder.pid)
		return;
	/* The last step's effect is on the screen now, and will not be once the guest has gone. */
	if (ending->was_ready && !ending->guest_ended)
		trace_ask_once(keeper->folder, TRACE_LOOK);
	if (ending->guest_started)
		shut_guest_down(keeper);
	find_dead_service(keeper);
	/* The observer must see the last of the guest's input while the server is still there. */
	trace_ask_once(keeper->folder, TRACE_END);
	keeper_dismiss(&keeper->maximizer);
	/* They could now tell us nothing, and would only be waited for. */
	for (const char *const *name = WORDS("xvfb", "wm", "bus", "a11y"); *name; name++)
		unlinkat(keeper->scratch, format("scan/%s/finish", *name), 0);
	/* s6 goes down in order, so no logger loses a line. */
	kill(keeper->holder.pid, SIGTERM);
	keeper_expect_change(keeper, "end");
	for (int64_t deadline = clock_now() + TEARDOWN_MS;
	     !ending->tree_ended && keeper_await(keeper, -1, deadline) != WOKE_DEADLINE;)
		continue;
	/* It is never reaped, so its pid in the record stays its own for as long as we live. */
	kill(keeper->holder.pid, SIGKILL);
	/* The kernel lets pid 1 finish only when its namespace is empty. */
	ending->processes_gone =
	    readable_by(keeper->first.pidfd >= 0 ? keeper->first.pidfd : keeper->holder.pidfd,
		clock_now() + TEARDOWN_MS);
	keeper_dismiss(&keeper->relay);
	proxy_stop(keeper);
	/* These would keep the scratch file system alive. */
	close(keeper->spawn);
	close(keeper->ended);
	keeper->spawn = keeper->ended = keeper->notices = -1;
	ending->prompted = keeper->seen[WATCH_PROMPT];
	ending->progressed = keeper->seen[WATCH_PROGRESS];
	ending->progressed_after_answer = keeper->seen[WATCH_PROGRESS_AFTER_ANSWER];
}
