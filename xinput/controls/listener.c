/* Staying loaded, so that a command does not wait for a sandbox to be built and libraries to load.
 */
#include "xinput/controls/listener.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/process.h"

static int listen_at(const char *path)
{
	struct sockaddr_un address = unix_address(path);
	int door = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (door < 0 || bind(door, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    listen(door, SOMAXCONN) < 0)
		die_system("cannot listen at %s", path);
	return door;
}

void listener_accept(const char *path, const char *const *rest, unsigned int calls)
{
	int door = listen_at(path);
	pid_t child = fork();

	if (child < 0)
		die_system("cannot fork");
	if (child > 0)
		process_become(&(struct command){ .words = rest });
	/* Whoever reads the program's output is to see its end. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	signal(SIGCHLD, SIG_IGN);
	confine(&(struct confinement){ .calls = calls | CALLS_ACCEPT | CALLS_FORK });
	for (int line;; close(line)) {
		if ((line = accept4(door, NULL, NULL, 0)) < 0)
			die_system("cannot accept a caller");
		if (fork() != 0)
			continue;
		if (dup2(line, STDIN_FILENO) < 0 || dup2(line, STDOUT_FILENO) < 0)
			die_system("cannot take the caller's line");
		close(line);
		close(door);
		calls_restrict(calls);
		return;
	}
}
