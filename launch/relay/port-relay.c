/* port-relay: let the guest reach chosen ports of the host's loopback. */
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "launch/relay/listeners.h"
#include "launch/relay/relay.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/json.h"
#include "lib/base/number.h"
#include "lib/base/user.h"

static const struct syntax syntax = {
	"port-relay --session-fd N --guest-fd N [--user UID:GID] PORT...",
	"session-fd= guest-fd= user=", .command_at = 0
};

static struct listeners listeners;

/* "localhost" is either address, and a server may be on only one. */
static int reach(size_t listener)
{
	static bool warned[LENGTH(listeners.ports)];
	int reached = loopback_socket(AF_INET, listeners.ports[listener], false), cause = errno;

	if (reached < 0)
		reached = loopback_socket(AF_INET6, listeners.ports[listener], false);
	if (reached < 0 && !warned[listener])
		warn("cannot reach the host's port %d: %s", listeners.ports[listener],
		    strerror(cause));
	warned[listener] |= reached < 0;
	return reached;
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	cJSON *result = json_object(), *listed = json_set(result, "ports", json_array());
	int ports[FORWARD_LIMIT];

	options_expect(&arguments, 1, FORWARD_LIMIT);
	for (size_t i = 0; i < arguments.operands.count; i++)
		ports[i] = require_int("PORT", arguments.operands.items[i], 1, UINT16_MAX);
	listeners_make(&listeners, &arguments, ports, arguments.operands.count);
	close(option_descriptor(&arguments, "--session-fd", true));
	if (option_given(&arguments, "--user"))
		become_user(option_value(&arguments, "--user", NULL));
	confine(&(struct confinement){
	    CALLS_ACCEPT | CALLS_TCP, .ports = ports, .port_count = arguments.operands.count });
	for (size_t i = 0; i < arguments.operands.count; i++)
		json_append(listed, cJSON_CreateNumber(ports[i]));
	json_set_integer(result, "host_uid", getuid());
	json_print(result);
	relay_serve(&(struct relay){ listeners.sockets, listeners.count, reach,
	    option_descriptor(&arguments, "--guest-fd", true) });
	return EXIT_DONE;
}
