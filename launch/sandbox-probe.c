/* sandbox-probe: read a process's confinement back from the kernel, and judge it. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <linux/capability.h>

#include "launch/proc.h"
#include "lib/die.h"
#include "lib/json.h"
#include "lib/number.h"
#include "lib/options.h"
#include "lib/path.h"
#include "lib/text.h"

static const struct syntax syntax = {
	"sandbox-probe [--allow-net-admin] [--allow-root] PID | --socket PATH",
	"socket= allow-net-admin allow-root", 0
};

struct probe {
	pid_t process;
	unsigned long long allowed; /* capabilities */
	bool root_allowed;
	cJSON *facts;
	struct list faults;
};

static void expect(struct probe *probe, bool holds, const char *otherwise)
{
	if (!holds)
		list_add(&probe->faults, otherwise);
}

static const char *status_value(const struct list *status, const char *key)
{
	for (size_t i = 0; i < status->count; i++)
		if (text_starts_with(status->items[i], key))
			return proc_field(status->items[i], 1);
	die(EXIT_SYSTEM, "system", "the kernel does not report %s", key);
}

static void read_status(struct probe *probe)
{
	static const char *const sets[][2] = { { "effective", "CapEff:" },
		{ "permitted", "CapPrm:" }, { "inheritable", "CapInh:" },
		{ "bounding", "CapBnd:" } };
	struct list status = proc_lines(probe->process, "status", false);
	int64_t user = strtoll(status_value(&status, "Uid:"), NULL, 10);
	bool no_new_privs = text_equal(status_value(&status, "NoNewPrivs:"), "1");
	bool filtered = text_equal(status_value(&status, "Seccomp:"), "2");

	json_set_integer(probe->facts, "host_uid", user);
	json_set_integer(
	    probe->facts, "host_gid", strtoll(status_value(&status, "Gid:"), NULL, 10));
	json_set_bool(probe->facts, "no_new_privs", no_new_privs);
	json_set_bool(probe->facts, "seccomp_filter", filtered);
	expect(probe, user != 0 || probe->root_allowed, "it runs as root");
	expect(probe, no_new_privs, "it can gain privileges");
	expect(probe, filtered, "it has no seccomp filter");
	cJSON *capabilities = json_set(probe->facts, "capabilities", json_object());

	for (size_t i = 0; i < LENGTH(sets); i++) {
		const char *mask = status_value(&status, sets[i][1]);

		json_set_string(capabilities, sets[i][0], mask);
		expect(probe, !(strtoull(mask, NULL, 16) & ~probe->allowed),
		    format("it has %s capabilities", sets[i][0]));
	}
}

static void read_namespaces(struct probe *probe)
{
	cJSON *own = json_set(probe->facts, "own_namespaces", json_array());

	for (const char *const *name = WORDS("user", "mnt", "pid", "net", "ipc", "uts", "cgroup");
	     *name; name++) {
		const char *link = format("ns/%s", *name),
			   *theirs = proc_link(probe->process, link);
		const char *ours = proc_link(getpid(), link);
		bool separate = theirs && ours && !text_equal(theirs, ours);

		if (separate)
			json_append(own, json_text(*name));
		expect(probe, separate, format("it has no %s namespace of its own", *name));
	}
}

static void read_network(struct probe *probe)
{
	struct list devices = proc_lines(probe->process, "net/dev", false);
	struct list routes = proc_lines(probe->process, "net/route", false);
	cJSON *interfaces = json_set(probe->facts, "interfaces", json_array());
	bool default_route = false;

	for (size_t i = 2; i < devices.count; i++) {
		const char *name = proc_field(devices.items[i], 0);

		json_append(interfaces, json_text(format("%.*s", (int)strcspn(name, ":"), name)));
	}
	for (size_t i = 1; i < routes.count; i++)
		default_route |= text_equal(proc_field(routes.items[i], 7), "00000000");
	json_set_bool(probe->facts, "default_route", default_route);
	expect(probe, !default_route, "it has a default route");
}

/* Mount points are as the kernel spells them: a space is \040. */
static void read_mounts(struct probe *probe)
{
	struct list lines = proc_lines(probe->process, "mountinfo", false);
	cJSON *mounts = json_set(probe->facts, "mounts", json_object());

	for (size_t i = 0; i < lines.count; i++) {
		const char *point = proc_field(lines.items[i], 4),
			   *tail = strstr(lines.items[i], " - ");
		bool writable = text_starts_with(proc_field(lines.items[i], 5), "rw");

		json_set_string(mounts, text_repair(point, strlen(point)),
		    format(
			"%s %s", writable ? "rw" : "ro", tail ? proc_field(tail, 1) : "unknown"));
		if (text_equal(point, "/") || path_within(point, "/proc") ||
		    path_within(point, "/usr"))
			expect(probe, !writable, format("it can write to %s", point));
	}
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *socket = option_value(&arguments, "--socket", NULL);
	struct probe probe = { .facts = json_object(),
		.root_allowed = option_given(&arguments, "--allow-root") };

	options_expect(&arguments, socket ? 0 : 1, socket ? 0 : 1);
	if (socket)
		close(proc_connect(socket, &probe.process));
	else
		probe.process = require_int("PID", arguments.operands.items[0], 1, INT_MAX);
	if (option_given(&arguments, "--allow-net-admin"))
		probe.allowed = 1ULL << CAP_NET_ADMIN;
	read_status(&probe);
	read_namespaces(&probe);
	read_network(&probe);
	read_mounts(&probe);
	if (probe.faults.count) {
		die_add_details(json_compact(probe.facts));
		die(EXIT_REFUSED, "unconfined", "process %d is not confined: %s", probe.process,
		    list_join(&probe.faults, "; "));
	}
	json_print(probe.facts);
	return EXIT_DONE;
}
