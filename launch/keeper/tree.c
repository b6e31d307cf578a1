/* Starting session-ns with s6-svscan in it, and seeing them gone. */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "launch/guest-protocol.h"
#include "launch/summary.h"
#include "launch/trees.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/session-folder.h"
#include "lib/text.h"

/* As the service scripts know them. */
enum { GATE_DESCRIPTOR = 3, LOCK_DESCRIPTOR = 5, CONTROL_DESCRIPTOR = 6, INPUT_DESCRIPTOR = 7 };
/* For the loggers to drain, and for the kernel to end what was killed. */
enum { TEARDOWN_MS = 3000 };

/* A list as netstrings, which importas splits back into words whatever they hold. */
static char *list_variable(const char *name, struct list words)
{
	struct buffer text = { 0 };

	buffer_append_string(&text, format("%s=", name));
	for (size_t i = 0; i < words.count; i++)
		buffer_append_string(
		    &text, format("%zu:%s,", strlen(words.items[i]), words.items[i]));
	return text.data;
}

static struct list screen_options(const cJSON *configuration)
{
	struct list screens = json_strings(json_get(configuration, "screens")), words = { 0 };

	LIST_ADD(&words, "-dpi", format("%" PRId64, json_integer(configuration, "dpi", 0)));
	for (size_t i = 0; i < screens.count; i++)
		LIST_ADD(&words, "-screen", format("%zu", i), screens.items[i]);
	return words;
}

static struct list guard_options(const cJSON *configuration)
{
	struct list words = { 0 };

	json_each (name, json_get(configuration, "absent_extensions"))
		LIST_ADD(&words, "--absent", name->valuestring);
	json_each (row, json_get(configuration, "modifier_map")) {
		struct list codes = { 0 };

		json_each (code, row)
			list_add(&codes, json_compact(code));
		LIST_ADD(
		    &words, "--modifier", format("%s=%s", row->string, list_join(&codes, ",")));
	}
	return words;
}

static struct list mount_options(const cJSON *configuration)
{
	struct list paths = guest_mounts(configuration), words = { 0 };

	for (size_t i = 0; i < paths.count; i++)
		LIST_ADD(&words, "--ro", mount_source(i), paths.items[i]);
	return words;
}

static struct list guest_command(const cJSON *configuration)
{
	struct list words = { 0 };

	json_each (variable, json_get(configuration, "environment"))
		LIST_ADD(&words, "--env", format("%s=%s", variable->string, variable->valuestring));
	LIST_ADD(&words, "--mkdir", GUEST_HOME, "--path",
	    json_string(configuration, "program_path"), "--");
	list_extend(&words, json_strings(json_get(configuration, "program")).items);
	return words;
}

static struct list service_environment(const cJSON *configuration)
{
	struct list environment = { 0 }, as_user = { 0 };

	if (json_string(configuration, "user"))
		LIST_ADD(&as_user, "--user", json_string(configuration, "user"));
	LIST_ADD(&environment, JOINED_ENVIRONMENT, list_variable("AS_USER", as_user),
	    list_variable("SCREENS", screen_options(configuration)),
	    list_variable("GUARD_OPTIONS", guard_options(configuration)),
	    list_variable("GUEST_MOUNTS", mount_options(configuration)),
	    list_variable("GUEST_COMMAND", guest_command(configuration)),
	    format("GUEST_HOSTNAME=%s", json_string(configuration, "hostname")),
	    format("LOG_LIMIT=%" PRId64, json_integer(configuration, "log_limit", 0)));
	return environment;
}

static struct list holder_command(const struct keeper *keeper, const cJSON *prepared)
{
	struct list words = { 0 }, paths = guest_mounts(keeper->configuration);

	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/session-ns"), "--gate-fd",
	    format("%d", GATE_DESCRIPTOR));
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
	json_each (file, json_get(prepared, "files"))
		if (text_equal(json_string(file, "role"), "system") &&
		    !in_system_tree(json_string(file, "path")))
			LIST_ADD(&words, "--bind", json_string(file, "path"),
			    json_string(file, "launch_path"));
	LIST_ADD(&words, "s6-svscan", SCRATCH "/scan");
	return words;
}

/* Returns our end of the gate. */
static int start_holder(struct keeper *keeper, const cJSON *prepared)
{
	struct command command = { .words = holder_command(keeper, prepared).items,
		.environment = service_environment(keeper->configuration).items,
		.own_session = true };
	int gate[2], control[2], input[2];

	make_socket_pair(SOCK_STREAM, gate);
	make_socket_pair(SOCK_SEQPACKET, control);
	make_pipe(input);
	if (setsockopt(control[0], SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int)) < 0)
		die_system("cannot ask for credentials");
	command_pass(&command, keeper->log, STDOUT_FILENO);
	command_pass(&command, keeper->log, STDERR_FILENO);
	command_pass(&command, gate[1], GATE_DESCRIPTOR);
	command_pass(&command, keeper->tree_lock, LOCK_DESCRIPTOR);
	command_pass(&command, control[1], CONTROL_DESCRIPTOR);
	command_pass(&command, input[0], INPUT_DESCRIPTOR);
	keeper->holder = process_start(&command);
	keeper->control = control[0];
	/* Held open, so that a guest that reads its input sees no end of file. */
	keeper->guest_input = input[1];
	close(gate[1]);
	close(control[1]);
	close(input[0]);
	return gate[0];
}

bool tree_start(struct keeper *keeper, const cJSON *prepared, int64_t deadline)
{
	int gate = start_holder(keeper, prepared);
	char pid[32] = "";

	if (!keeper_await_descriptor(keeper, gate, deadline) ||
	    read(gate, pid, sizeof(pid) - 1) <= 0)
		return false;
	keeper->first_process = pidfd_open((pid_t)strtol(pid, NULL, 10), 0);
	keeper->scratch =
	    open_folder(AT_FDCWD, format("/proc/%d/root" SCRATCH, keeper->holder.pid));
	if (keeper->first_process < 0 || keeper->scratch < 0)
		return false;
	scratch_fill(keeper, prepared);
	bool opened = write_all(gate, "\n", 1);

	close(gate);
	return opened;
}

/* Returns when the flag is set, the tree has ended, or the time is up. */
static void await_flag(struct keeper *keeper, const bool *flag, int64_t milliseconds)
{
	int64_t deadline = clock_now() + milliseconds;

	while (!*flag && !keeper->ending.tree_ended &&
	    keeper_await(keeper, -1, deadline) != WOKE_DEADLINE)
		continue;
}

static void stop_guest(struct keeper *keeper)
{
	struct ending *ending = &keeper->ending;

	/* One that has just ended by itself is not to be counted as stopped by us. */
	await_flag(keeper, &ending->guest_ended, 0);
	if (ending->guest_ended || ending->tree_ended)
		return;
	ending->signalled = true;
	keeper_tell_guest(keeper, GUEST_SIGNAL, SIGTERM);
	while (!ending->guest_ended && !ending->tree_ended &&
	    keeper_await(keeper, -1, keeper->kill_at) != WOKE_DEADLINE)
		continue;
	if (ending->guest_ended || ending->tree_ended)
		return;
	ending->forced = true;
	keeper_tell_guest(keeper, GUEST_SIGNAL, SIGKILL);
	await_flag(keeper, &ending->guest_ended, TEARDOWN_MS);
}

void tree_stop(struct keeper *keeper)
{
	struct ending *ending = &keeper->ending;

	ending->processes_gone = !keeper->holder.pid;
	if (!keeper->holder.pid)
		return;
	if (ending->guest_started)
		stop_guest(keeper);
	/* s6 takes its services down in order, so that no logger loses a line. */
	kill(keeper->holder.pid, SIGTERM);
	await_flag(keeper, &ending->tree_ended, TEARDOWN_MS);
	/* It is never reaped, so its pid in the record stays its own for as long as we live. */
	kill(keeper->holder.pid, SIGKILL);
	/* The kernel lets pid 1 finish only when its namespace is empty. */
	ending->processes_gone =
	    readable_by(keeper->first_process >= 0 ? keeper->first_process : keeper->holder.pidfd,
		clock_now() + TEARDOWN_MS);
	ending->x_server_died =
	    keeper->scratch >= 0 && faccessat(keeper->scratch, "x-died", F_OK, 0) == 0;
}
