/*
 * with-display: become a host program whose display :0 is a session's. It keeps the host's files,
 * /tmp among them, which joining the session's mounts would hide. So it gets a network of its own,
 * where a relay has the abstract socket that X clients try first.
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launch/relay/relay.h"
#include "lib/base/address.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/options.h"
#include "lib/base/process.h"
#include "lib/session/scratch.h"

#define SOCKETS "/tmp/.X11-unix"
#define DISPLAY_SOCKET SOCKETS "/X0"

static const struct syntax syntax = { "with-display --session-fd N --root DIR PROGRAM [ARG...]",
	"session-fd= root=", .command_at = 1 };

static const char *server_path;

static int reach(size_t listener)
{
	(void)listener;
	return unix_connect(server_path, SOCK_STREAM);
}

static int listen_abstractly(void)
{
	struct sockaddr_un address = { AF_UNIX, "\0" DISPLAY_SOCKET };
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	if (listener < 0 ||
	    bind(listener, (struct sockaddr *)&address,
		offsetof(struct sockaddr_un, sun_path) + sizeof(DISPLAY_SOCKET)) < 0 ||
	    listen(listener, SOMAXCONN) < 0)
		die_system("cannot listen for X clients");
	return listener;
}

static noreturn void be_relay(int listener, int server, int program, int cookie, int told)
{
	pid_t self = getpid();

	setsid();
	close_other_descriptors((int[]){ listener, server, program, cookie, told }, 5);
	close_range(STDIN_FILENO, STDERR_FILENO, 0);
	fill_standard_descriptors();
	confine(&(struct confinement){ .calls = CALLS_ACCEPT | CALLS_UNIX });
	write_all(told, &self, sizeof(self));
	close(told);
	server_path = format("/proc/self/fd/%d", server);
	relay_serve(&(struct relay){ &listener, 1, reach, program });
	_exit(EXIT_DONE);
}

/*
 * As a grandchild, so that the program has no child that it does not know of. It also holds the
 * cookie, which so is in no file of the host's. Returns the path to that.
 */
static char *start_relay(int listener, int server, struct buffer cookie)
{
	int program = pidfd_open(getpid(), 0), held = memory_file(cookie.data, cookie.length),
	    told[2];
	pid_t relay;

	make_pipe(told);
	pid_t child = program < 0 ? -1 : fork();

	if (child == 0 && fork() == 0)
		be_relay(listener, server, program, held, told[1]);
	if (child == 0)
		_exit(EXIT_DONE);
	if (child < 0 || close(told[1]) < 0 || waitpid(child, NULL, 0) < 0 ||
	    read(told[0], &relay, sizeof(relay)) != sizeof(relay))
		die_system("cannot start the relay");
	return format("/proc/%d/fd/%d", relay, held);
}

int main(int argc, char **argv)
{
	die_as_runner();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	int session = option_descriptor(&arguments, "--session-fd", true);
	const char *root = option_value(&arguments, "--root", "");

	options_expect(&arguments, 1, SIZE_MAX);
	int server = open(format("%s" DISPLAY_SOCKET, root), O_PATH | O_NOFOLLOW | O_CLOEXEC);

	struct buffer cookie = { 0 };

	if (server < 0 || !read_file(AT_FDCWD, format("%s" SCRATCH_COOKIE, root), 4096, &cookie) ||
	    setns(session, CLONE_NEWUSER | CLONE_NEWIPC) < 0 || close(session) < 0)
		die_system("cannot join the session");
	/* The host's own :0 must be out of reach even when the relay has gone. */
	if (unshare(CLONE_NEWNET | CLONE_NEWNS) < 0 ||
	    mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0 ||
	    (mount("hidden", SOCKETS, "tmpfs", MS_RDONLY, "mode=755") < 0 && errno != ENOENT))
		die_system("cannot hide the host's displays");
	const char *authority = start_relay(listen_abstractly(), server, cookie);

	if (setenv("DISPLAY", ":0", true) < 0 || setenv("XAUTHORITY", authority, true) < 0 ||
	    unsetenv("WAYLAND_DISPLAY") < 0)
		die_system("cannot set DISPLAY");
	/* The program is the user's own, so the name is kept only for our failure to run it. */
	char *command = die_command_variable();

	unsetenv(COMMAND_VARIABLE);
	execvp(arguments.operands.items[0], (char *const *)arguments.operands.items);
	putenv(command);
	die(EXIT_USAGE, "no-program", "cannot run %s: %s", arguments.operands.items[0],
	    strerror(errno));
}
