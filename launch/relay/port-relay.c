/*
 * port-relay: let the guest reach chosen ports of the host's loopback. A socket stays in the
 * network in which it was made, so a child makes the listeners in the guest's, and we connect in
 * the host's.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launch/relay/relay.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/json.h"
#include "lib/base/message.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/process.h"
#include "lib/base/user.h"
#include "lib/session/configuration.h"

enum { CONNECT_SECONDS = 2 };

static const struct syntax syntax = {
	"port-relay --session-fd N --guest-fd N [--user UID:GID] PORT...",
	"session-fd= guest-fd= user=", .command_at = 0
};

static int listeners[2 * FORWARD_LIMIT], ports[2 * FORWARD_LIMIT];
static size_t listener_count;

/* Listening or connected; or -1 and errno. */
static int loopback_socket(int family, int port, bool listens)
{
	struct sockaddr_in four = { AF_INET, htons((uint16_t)port), { htonl(INADDR_LOOPBACK) },
		{ 0 } };
	struct sockaddr_in6 six = { AF_INET6, four.sin_port, 0, IN6ADDR_LOOPBACK_INIT, 0 };
	const struct sockaddr *address = family == AF_INET ? (void *)&four : (void *)&six;
	socklen_t size = family == AF_INET ? sizeof(four) : sizeof(six);
	int made = socket(family, SOCK_STREAM | SOCK_CLOEXEC | (listens ? SOCK_NONBLOCK : 0), 0);

	if (made < 0)
		return -1;
	setsockopt(made, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){ CONNECT_SECONDS, 0 },
	    sizeof(struct timeval));
	if (listens ? bind(made, address, size) == 0 && listen(made, SOMAXCONN) == 0 :
		      connect(made, address, size) == 0)
		return made;
	int cause = errno;

	close(made);
	errno = cause;
	return -1;
}

/* The session's user namespace owns the guest's network, so even a low port can be bound. */
static noreturn void make_listeners(const struct arguments *arguments, int line)
{
	if (setns(option_descriptor(arguments, "--session-fd", true), CLONE_NEWUSER) < 0 ||
	    setns(option_descriptor(arguments, "--guest-fd", true), CLONE_NEWNET) < 0)
		die_system("cannot enter the guest's network");
	for (size_t i = 0; i < arguments->operands.count; i++) {
		int port = require_int("PORT", arguments->operands.items[i], 1, UINT16_MAX);
		struct message message = { .text = "listeners",
			.descriptors = { loopback_socket(AF_INET, port, true) } };

		if (message.descriptors[0] < 0)
			die_system("cannot listen on the guest's port %d", port);
		/* The kernel, or a profile's network, may be without IPv6. */
		message.descriptors[1] = loopback_socket(AF_INET6, port, true);
		message.count = message.descriptors[1] < 0 ? 1 : 2;
		if (!message_send(line, &message))
			die_system("cannot pass on a listener");
	}
	_exit(EXIT_DONE);
}

static void take_listeners(const struct arguments *arguments)
{
	struct message message;
	int line[2], status = 0;

	make_socket_pair(SOCK_SEQPACKET, line);
	pid_t maker = fork();

	if (maker == 0)
		make_listeners(arguments, line[1]);
	if (maker < 0 || close(line[1]) < 0 || waitpid(maker, &status, 0) < 0)
		die_system("cannot start a helper");
	if (status)
		_exit(EXIT_SYSTEM);
	for (size_t i = 0; message_receive(line[0], &message); i++) {
		for (size_t j = 0; j < message.count; j++) {
			ports[listener_count] =
			    require_int("PORT", arguments->operands.items[i], 1, UINT16_MAX);
			listeners[listener_count++] = message.descriptors[j];
		}
	}
	close(line[0]);
}

/* "localhost" is either address, and a server may be on only one. */
static int reach(size_t listener)
{
	static bool warned[LENGTH(listeners)];
	int reached = loopback_socket(AF_INET, ports[listener], false), cause = errno;

	if (reached < 0)
		reached = loopback_socket(AF_INET6, ports[listener], false);
	if (reached < 0 && !warned[listener])
		warn("cannot reach the host's port %d: %s", ports[listener], strerror(cause));
	warned[listener] |= reached < 0;
	return reached;
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	cJSON *result = json_object(), *listed = json_set(result, "ports", json_array());

	options_expect(&arguments, 1, FORWARD_LIMIT);
	take_listeners(&arguments);
	close(option_descriptor(&arguments, "--session-fd", true));
	if (option_given(&arguments, "--user"))
		become_user(option_value(&arguments, "--user", NULL));
	confine(&(struct confinement){
	    CALLS_ACCEPT | CALLS_TCP, .ports = ports, .port_count = listener_count });
	for (size_t i = 0; i < listener_count; i++)
		if (i == 0 || ports[i] != ports[i - 1])
			json_append(listed, cJSON_CreateNumber(ports[i]));
	json_set_integer(result, "host_uid", getuid());
	json_print(result);
	relay_serve(&(struct relay){
	    listeners, listener_count, reach, option_descriptor(&arguments, "--guest-fd", true) });
	return EXIT_DONE;
}
