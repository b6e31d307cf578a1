/* A socket stays in the network in which it was made, so a child goes there to make them. */
#include "launch/relay/listeners.h"

#include <arpa/inet.h>
#include <errno.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/message.h"
#include "lib/base/process.h"

enum { CONNECT_SECONDS = 2 };

int loopback_socket(int family, int port, bool listens)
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
static noreturn void make_inside(
    const struct arguments *arguments, const int *ports, size_t count, int line)
{
	if (setns(option_descriptor(arguments, "--session-fd", true), CLONE_NEWUSER) < 0 ||
	    setns(option_descriptor(arguments, "--guest-fd", true), CLONE_NEWNET) < 0)
		die_system("cannot enter the guest's network");
	for (size_t i = 0; i < count; i++) {
		int port = ports[i];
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

void listeners_make(
    struct listeners *listeners, const struct arguments *arguments, const int *ports, size_t count)
{
	struct message message;
	int line[2], status = 0;

	make_socket_pair(SOCK_SEQPACKET, line);
	pid_t maker = fork();

	if (maker == 0)
		make_inside(arguments, ports, count, line[1]);
	if (maker < 0 || close(line[1]) < 0 || waitpid(maker, &status, 0) < 0)
		die_system("cannot start a helper");
	if (status)
		_exit(EXIT_SYSTEM);
	for (size_t i = 0; message_receive(line[0], &message); i++) {
		for (size_t j = 0; j < message.count; j++) {
			listeners->ports[listeners->count] = ports[i];
			listeners->sockets[listeners->count++] = message.descriptors[j];
		}
	}
	close(line[0]);
}
