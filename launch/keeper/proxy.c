/* The proxy: squid, in a sandbox that has the host's network and nothing else of the host's. */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "launch/proxy/sockets.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/message.h"
#include "lib/base/path.h"
#include "lib/session/programs.h"
#include "lib/session/session-folder.h"

/* The descriptors that are used up before squid runs. */
enum { SESSION = PROXY_RULES + 1, GUEST, SETTINGS, MODULE };

static const char *number(int descriptor)
{
	return format("%d", descriptor);
}

/* Returns the pipe that leads to it. */
static int start_logger(const struct keeper *keeper, const char *name, struct child *logger)
{
	struct command command = { .words = WORDS(program_path_of("guest-log"), "--limit",
				       format("%" PRId64, keeper->configuration->limits[LIMIT_LOG]),
				       format("%s/" SESSION_LOGS "/%s/%s.log", keeper->path,
					   generation_name(keeper->generation), name)),
		.own_session = true };
	int ends[2];

	make_pipe(ends);
	command_pass(&command, ends[0], STDIN_FILENO);
	command_pass(&command, keeper->log, STDOUT_FILENO);
	command_pass(&command, keeper->log, STDERR_FILENO);
	*logger = process_start(&command);
	close(ends[0]);
	return ends[1];
}

/* All that squid can reach. */
static struct list proxy_words(const struct configuration *configuration)
{
	struct list words = { 0 };

	LIST_ADD(&words, program_path_of("guest-listen"), "--session-fd", number(SESSION),
	    "--guest-fd", number(GUEST), number((int)configuration->proxy_port));
	LIST_ADD(&words, program_path_of("sandbox"), "--host-network");
	list_add_option(&words, "--user", configuration->user);
	for (int kept = PROXY_LISTENER; kept <= PROXY_RULES; kept++)
		LIST_ADD(&words, "--keep-fd", number(kept));
	for (const char *const *file = WORDS("/etc/resolv.conf", "/etc/hosts"); *file; file++)
		if (access(*file, R_OK) == 0)
			LIST_ADD(&words, "--ro", *file, *file);
	LIST_ADD(&words, "--ro-data", number(SETTINGS), "/session/settings", "--ro-data",
	    number(MODULE), "/session/proxy-sockets.so", "--env",
	    "LD_PRELOAD=/session/proxy-sockets.so", "--ro", program_path_of("squid"),
	    "/session/squid");
	LIST_ADD(&words, "--", "/session/squid", "-N", "-d", "0", "-f", "/session/settings");
	return words;
}

/* Returns our end of its line. */
static int launch(struct keeper *keeper)
{
	const struct configuration *configuration = keeper->configuration;
	struct command command = { .words = proxy_words(configuration).items,
		.environment = WORDS(format("PATH=%s", path_parent(program_path_of("bwrap")))),
		.own_session = true };
	struct child *loggers = keeper->proxy.loggers;
	int line[2];

	make_socket_pair(SOCK_SEQPACKET, line);
	if (setsockopt(line[0], SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int)) < 0)
		die_system("cannot ask for credentials");
	command_pass(&command, open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	command_pass(&command, start_logger(keeper, "network", &loggers[0]), STDOUT_FILENO);
	command_pass(&command, start_logger(keeper, "proxy", &loggers[1]), STDERR_FILENO);
	command_pass(&command, line[1], PROXY_LINE);
	command_pass(&command, proxy_addresses_file(configuration), PROXY_RULES);
	command_pass(&command, pidfd_open(keeper->holder.pid, 0), SESSION);
	command_pass(&command, pidfd_open(keeper->guest_init, 0), GUEST);
	command_pass(&command, proxy_settings_file(configuration), SETTINGS);
	command_pass(
	    &command, open(program_path_of("proxy-sockets.so"), O_RDONLY | O_CLOEXEC), MODULE);
	keeper->proxy.sandbox = process_start(&command);
	for (size_t i = 0; i < command.handover_count; i++)
		close(command.handovers[i].ours);
	return line[0];
}

bool proxy_start(struct keeper *keeper, int64_t deadline)
{
	struct message message;

	if (!keeper->configuration->allow_hosts.count)
		return true;
	int line = launch(keeper);
	bool heard = keeper_await_descriptor(keeper, line, deadline);
	bool listening = heard && message_receive(line, &message);

	close(line);
	if (heard && !listening)
		keeper_fail(
		    keeper, "service-failed", "the proxy did not start; see xwitness log proxy");
	if (!listening)
		return false;
	keeper->proxy.squid = pidfd_open(message.sender, 0);
	struct command probe = { .words = WORDS(program_path_of("sandbox-probe"),
				     "--allow-host-network", number(message.sender)) };

	return keeper_note(keeper, "proxy_sandbox", keeper_run(keeper, &probe, NULL, deadline));
}

static void reap(struct child *child, int64_t deadline)
{
	if (child->pid)
		readable_by(child->pidfd, deadline);
	keeper_dismiss(child);
}

/* squid logs a connection when it ends, so it is asked first, and its loggers go last. */
void proxy_stop(struct keeper *keeper)
{
	struct proxy *proxy = &keeper->proxy;
	bool asked = proxy->squid > 0 && pidfd_send_signal(proxy->squid, SIGINT, NULL, 0) == 0;

	reap(&proxy->sandbox, clock_now() + (asked ? TEARDOWN_MS : 0));
	for (int i = 0; i < PROXY_LOGS; i++)
		reap(&proxy->loggers[i], clock_now() + TEARDOWN_MS);
}
