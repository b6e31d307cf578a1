/* guest-listen: run a program in our own network, with a listener that is in the guest's. */
#include <sched.h>

#include "launch/proxy/sockets.h"
#include "launch/relay/listeners.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/process.h"

static const struct syntax syntax = {
	"guest-listen --session-fd N --guest-fd N PORT PROGRAM [ARG...]",
	"session-fd= guest-fd=", .command_at = 2
};

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	static struct listeners listeners;

	options_expect(&arguments, 2, SIZE_MAX);
	int port = require_int("PORT", arguments.operands.items[0], 1, UINT16_MAX);
	struct command command = { .words = arguments.operands.items + 1 };

	listeners_make(&listeners, &arguments, &port, 1);
	/* So that it counts as the session's, and may make a sandbox wherever the session may. */
	if (setns(option_descriptor(&arguments, "--session-fd", true), CLONE_NEWUSER) < 0)
		die_system("cannot join the session");
	command_pass(&command, listeners.sockets[0], PROXY_LISTENER);
	process_become(&command);
}
