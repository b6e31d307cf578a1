/* watch-relay: join the viewers on a port of the host's loopback to the live view's socket. */
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include "launch/relay/relay.h"
#include "lib/base/address.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/options.h"

static const struct syntax syntax = {
	"watch-relay --session-fd N --listen-fd N --socket-fd N --until-fd N",
	"session-fd= listen-fd= socket-fd= until-fd=", .command_at = 0
};

static const char *path;

static int reach(size_t listener)
{
	(void)listener;
	return unix_connect(path, SOCK_STREAM);
}

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	int listener = option_descriptor(&arguments, "--listen-fd", true),
	    place = option_descriptor(&arguments, "--socket-fd", true);
	int until = option_descriptor(&arguments, "--until-fd", true);

	options_expect(&arguments, 0, 0);
	/* Only so that it counts as the session's. */
	if (setns(option_descriptor(&arguments, "--session-fd", true), CLONE_NEWUSER) < 0)
		die_system("cannot join the session");
	close_other_descriptors((int[]){ listener, place, until }, 3);
	confine(&(struct confinement){ .calls = CALLS_ACCEPT | CALLS_UNIX });
	path = format("/proc/self/fd/%d", place);
	relay_serve(&(struct relay){ &listener, 1, reach, until });
	return EXIT_DONE;
}
