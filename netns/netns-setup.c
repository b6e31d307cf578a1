/* netns-setup: make a network that leads nowhere, report it, drop privilege, and exec. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <net/if.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/capability.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <linux/if_tun.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/namespace-advice.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "netns/netlink.h"
#include "netns/observe.h"

#define PEER_NAME "peer0"

enum { RUNNING_MS = 5000 };

static const struct syntax syntax = {
	"netns-setup [--tap NAME ADDRESS/PREFIX] [--ethernet NAME ADDRESS/PREFIX] [--mac MAC] "
	"[--driver KIND]... [--keep CAPABILITY]... [--report-fd N] PROGRAM [ARG...]",
	"tap== ethernet== mac= driver= keep= report-fd=", .command_at = 1
};

static void require(int error, const char *what, const char *name)
{
	errno = error;
	if (error)
		die_system("cannot %s %s", what, name);
}

static void set(const char *path, const char *text, bool optional)
{
	if (!write_setting(path, text) && !(optional && errno == ENOENT))
		die_system("cannot write %s", path);
}

/* We become uid 0 there, which is how a capability in it survives exec. Outside we are not root. */
static void enter_namespaces(void)
{
	uid_t user = geteuid();
	gid_t group = getegid();

	if (user == 0)
		die_usage("the namespace must not belong to root; use s6-applyuidgid first, or "
			  "unshare -Uc in place of -Ur");
	const char *advice = namespace_advice();

	if (unshare(CLONE_NEWUSER | CLONE_NEWNET) < 0 ||
	    !write_setting("/proc/self/setgroups", "deny") ||
	    !write_setting("/proc/self/uid_map", format("0 %u 1", user)) ||
	    !write_setting("/proc/self/gid_map", format("0 %u 1", group)))
		die(EXIT_SYSTEM, "system", "cannot make namespaces (%s): %s", strerror(errno),
		    advice);
	/* These settings are the new namespaces' own. With IPv6, the kernel would chatter. */
	set("/proc/sys/user/max_user_namespaces", "0", false);
	set("/proc/sys/net/ipv6/conf/all/disable_ipv6", "1", true);
	set("/proc/sys/net/ipv6/conf/default/disable_ipv6", "1", true);
}

/* The one step that netlink cannot do. Persistent, so that the guest can attach to it later. */
static void make_tap(const char *name)
{
	struct ifreq request = { .ifr_flags = IFF_TAP | IFF_NO_PI };
	int tun = open("/dev/net/tun", O_RDWR | O_CLOEXEC);

	if (tun < 0)
		die(EXIT_SYSTEM, "system",
		    "cannot open /dev/net/tun (%s); run: sudo modprobe tun; sudo chmod 666 "
		    "/dev/net/tun",
		    strerror(errno));
	snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", name);
	if (ioctl(tun, TUNSETIFF, &request) < 0 || ioctl(tun, TUNSETPERSIST, 1) < 0 ||
	    close(tun) < 0)
		die_system("cannot make %s", name);
}

/* Kernels differ in which of these they have. All give a link that is running and goes nowhere. */
static void make_ethernet(const char *name, const struct mac *mac, struct list drivers)
{
	int error = 0;

	if (!drivers.count)
		LIST_ADD(&drivers, "dummy", "ifb", "veth");
	for (size_t i = 0; i < drivers.count; i++) {
		if ((error = netlink_add_link(name, drivers.items[i], mac, PEER_NAME)) != 0)
			continue;
		if (text_equal(drivers.items[i], "veth"))
			require(netlink_bring_up(PEER_NAME), "bring up", PEER_NAME);
		return;
	}
	require(error, "make", format("%s as any of %s", name, list_join(&drivers, ", ")));
}

/* The kernel marks a link as running a moment after it comes up. */
static void await_running(const char *name)
{
	int changes = netlink_watch_links();
	char ignored[64];

	for (int64_t deadline = clock_now() + RUNNING_MS; !observe_is_running(name);)
		if (!readable_by(changes, deadline) || read(changes, ignored, sizeof(ignored)) < 0)
			die(EXIT_SYSTEM, "system", "%s did not start running", name);
	close(changes);
}

static void make_interface(const struct arguments *arguments, const struct option_use *use)
{
	bool tap = text_equal(use->name, "--tap");
	const char *name = use->value, *given = tap ? NULL : option_value(arguments, "--mac", NULL);
	struct in_addr address;
	struct mac mac;
	int prefix;

	if (!*name || strlen(name) >= IFNAMSIZ ||
	    !parse_ipv4_prefix(use->second, &address, &prefix))
		die_usage("%s needs a short name, and an address such as 10.0.0.1/24", use->name);
	if (given && !parse_mac(given, &mac))
		die_usage("--mac must be like 02:00:00:00:00:01, not \"%s\"", given);
	if (tap)
		make_tap(name);
	else
		make_ethernet(name, given ? &mac : NULL, option_values(arguments, "--driver"));
	require(netlink_bring_up(name), "bring up", name);
	require(netlink_add_address(name, address, prefix), "give an address to", name);
	if (!tap)
		await_running(name);
}

/*
 * At exec, uid 0 gets its bounding and its inheritable sets. What is kept goes in the second, which
 * a later program can shrink without a capability for that; the first is emptied.
 */
static void keep_only(struct list names)
{
	cap_t sets = cap_get_proc();
	cap_value_t capability;

	if (!sets || cap_clear_flag(sets, CAP_INHERITABLE) < 0)
		die_system("cannot read our capabilities");
	for (size_t i = 0; i < names.count; i++)
		if (cap_from_name(names.items[i], &capability) < 0 ||
		    cap_set_flag(sets, CAP_INHERITABLE, 1, &capability, CAP_SET) < 0)
			die_usage("there is no capability \"%s\"", names.items[i]);
	if (cap_set_proc(sets) < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
		die_system("cannot limit our capabilities");
	for (capability = 0; capability < cap_max_bits(); capability++)
		if (cap_drop_bound(capability) < 0 || cap_get_bound(capability) != 0)
			die_system("cannot drop capability %d", capability);
}

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *number = option_value(&arguments, "--report-fd", NULL);
	int report = number ? require_int("--report-fd", number, 1, INT_MAX) : -1;

	options_expect(&arguments, 1, SIZE_MAX);
	enter_namespaces();
	require(netlink_bring_up("lo"), "bring up", "lo");
	for (size_t i = 0; i < arguments.use_count; i++)
		if (arguments.uses[i].second)
			make_interface(&arguments, &arguments.uses[i]);
	if (report >= 0)
		json_write(report, observe_network());
	if (report > STDERR_FILENO)
		close(report);
	keep_only(option_values(&arguments, "--keep"));
	process_become(&(struct command){ .words = arguments.operands.items });
}
