/* From the allowed hosts to what squid, and the module in it, are told. */
#include "launch/keeper/keeper.h"

#include <string.h>

#include "launch/proxy/sockets.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/session/host-rule.h"

enum { ADDRESS_BITS = 128, MAPPED_BITS = 96 };

/* What leads to the host itself or to its own networks, and what leads to no one host. */
static const struct network {
	const char *address;
	int bits;
} inward[] = { { "0.0.0.0", 8 }, { "10.0.0.0", 8 }, { "100.64.0.0", 10 }, { "127.0.0.0", 8 },
	{ "169.254.0.0", 16 }, { "172.16.0.0", 12 }, { "192.168.0.0", 16 }, { "224.0.0.0", 3 },
	{ "::", 128 }, { "::1", 128 }, { "fc00::", 7 }, { "fe80::", 10 }, { "fec0::", 10 },
	{ "ff00::", 8 } };

/* It keeps nothing, adds nothing to a request, and logs neither a path nor a header. */
static const char fixed_settings[] =
    "visible_hostname xwitness\n"
    "pid_filename none\n"
    "cache deny all\n"
    "cache_mem 0\n"
    "cache_log /dev/null\n"
    "debug_options ALL,0\n"
    "mime_table /dev/null\n"
    "pinger_enable off\n"
    "max_filedescriptors 4096\n"
    "shutdown_lifetime 0 seconds\n"
    "via off\n"
    "forwarded_for transparent\n"
    "httpd_suppress_version_string on\n"
    "logformat hosts %{%Y-%m-%dT%H:%M:%SZ}tg %{verdict}note %>rd %>rP %<a\n"
    "acl judged note verdict\n"
    "access_log stdio:/dev/stdout logformat=hosts judged\n"
    "acl as_allowed annotate_transaction verdict=allowed\n"
    "acl as_refused annotate_transaction verdict=refused\n"
    "acl as_inward annotate_transaction verdict=refused-address\n"
    "acl plain proto HTTP\n"
    "acl tunnel method CONNECT";

static struct host_rule rule_at(const struct configuration *configuration, size_t index)
{
	struct host_rule rule;

	if (host_rule_parse(configuration->allow_hosts.items[index], &rule))
		die_usage("the configuration allows \"%s\", which is no host",
		    configuration->allow_hosts.items[index]);
	return rule;
}

static char *name_pattern(const struct host_rule *rule)
{
	struct buffer pattern = { 0 };

	/* An address of IPv6 is in brackets. */
	buffer_append_string(&pattern, rule->subdomains ? "[.]" : "^[[]?");
	for (const char *at = rule->name; *at; at++)
		buffer_append(&pattern, *at == '.' ? "[.]" : at, *at == '.' ? strlen("[.]") : 1);
	buffer_append_string(&pattern, "]?$");
	return pattern.data;
}

/* -n keeps it from asking what an address is called, which whoever has the address decides. */
static void add_hosts(struct list *lines, const struct configuration *configuration)
{
	for (size_t i = 0; i < configuration->allow_hosts.count; i++) {
		struct host_rule rule = rule_at(configuration, i);

		LIST_ADD(lines, format("acl name%zu dstdom_regex -n -i %s", i, name_pattern(&rule)),
		    format(
			"acl port%zu port %s", i, rule.port ? format("%d", rule.port) : "80 443"),
		    format("acl listed all-of name%zu port%zu", i, i));
		if (rule.is_address)
			list_add(lines, format("acl excepted dst %s", rule.name));
	}
}

static bool allows_an_address(const struct configuration *configuration)
{
	for (size_t i = 0; i < configuration->allow_hosts.count; i++)
		if (rule_at(configuration, i).is_address)
			return true;
	return false;
}

int proxy_settings_file(const struct configuration *configuration)
{
	struct list lines = { 0 };

	LIST_ADD(&lines, format("http_port " PROXY_NOMINAL_ADDRESS ":%d", PROXY_NOMINAL_PORT),
	    fixed_settings);
	add_hosts(&lines, configuration);
	for (size_t i = 0; i < LENGTH(inward); i++)
		list_add(&lines, format("acl inward dst %s/%d", inward[i].address, inward[i].bits));
	/* The name is judged first, so that no other is ever looked up: that too would be a way
	 * out. */
	LIST_ADD(&lines, "http_access deny !plain !tunnel as_refused",
	    "http_access deny manager as_refused", "http_access deny !listed as_refused",
	    format("http_access deny inward %s as_inward",
		allows_an_address(configuration) ? "!excepted" : ""),
	    "http_access allow as_allowed", "");
	const char *text = list_join(&lines, "\n");

	return memory_file(text, strlen(text));
}

int proxy_addresses_file(const struct configuration *configuration)
{
	struct address_rule *rules =
	    allocate(configuration->allow_hosts.count + LENGTH(inward), sizeof(*rules));
	size_t count = 0;

	for (size_t i = 0; i < configuration->allow_hosts.count; i++) {
		struct host_rule rule = rule_at(configuration, i);

		if (rule.is_address)
			rules[count++] = (struct address_rule){ rule.address, ADDRESS_BITS, true };
	}
	for (size_t i = 0; i < LENGTH(inward); i++, count++) {
		host_address_parse(inward[i].address, &rules[count].network);
		rules[count].bits =
		    inward[i].bits + (strchr(inward[i].address, ':') ? 0 : MAPPED_BITS);
	}
	return memory_file(rules, count * sizeof(*rules));
}
