/* The hosts that a guest may reach, and how its programs find the way to them. */
#include "cli/configure/configure.h"

#include "lib/base/die.h"
#include "lib/session/host-rule.h"

enum { USUAL_PROXY_PORT = 3128 };

static bool is_forwarded(const struct configuration *configuration, int64_t number)
{
	json_each (port, configuration->forward)
		if (port->valueint == number)
			return true;
	return false;
}

void configure_hosts(struct configuration *configuration, const struct arguments *arguments)
{
	struct list given = option_values(arguments, "--allow-host");

	for (size_t i = 0; i < given.count; i++) {
		const char *wanted = host_rule_parse(given.items[i], &(struct host_rule){ 0 });

		if (wanted)
			die_usage("--allow-host must be %s; not \"%s\"", wanted, given.items[i]);
	}
	list_extend(&configuration->allow_hosts, given.items);
	if (configuration->allow_hosts.count > HOST_RULE_LIMIT)
		die_usage("at most %d hosts can be allowed", HOST_RULE_LIMIT);
	if (!configuration->allow_hosts.count)
		return;
	configuration->proxy_port = USUAL_PROXY_PORT;
	while (is_forwarded(configuration, configuration->proxy_port))
		configuration->proxy_port++;
}

void add_proxy_variables(const struct configuration *configuration, cJSON *environment)
{
	if (!configuration->allow_hosts.count)
		return;
	/* Programs disagree on the letter case. */
	for (const char *const *name = WORDS("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY",
		 "HTTPS_PROXY", "ALL_PROXY");
	     *name; name++)
		json_set_string(environment, *name,
		    format("http://127.0.0.1:%d", (int)configuration->proxy_port));
	/* Its own servers, and the forwarded ports, are on its own loopback. */
	for (const char *const *name = WORDS("no_proxy", "NO_PROXY"); *name; name++)
		json_set_string(environment, *name, "localhost,127.0.0.1,::1");
}
