/* sandbox: the one policy. It drops root, adds the caller's mounts to the base, and execs bwrap. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "launch/sandbox/filter.h"
#include "launch/sandbox/shared.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/base/user.h"
#include "lib/session/trees.h"

#define TMP_BYTES "67108864"

enum { SHARES_LIMIT = 1 << 20 };

static const struct syntax syntax = {
	"sandbox [OPTION...] PROGRAM [ARG...]\n"
	"  --user UID:GID  --keep-root  --in-network  --host-network  --net-admin  --tun\n"
	"  --ro FROM TO  --rw FROM TO  --ro-data N TO  --empty DIR  --tmp-bytes N  --few-devices\n"
	"  --root DIR  --copy FROM TO  --share PATH  --shares FILE\n"
	"  --env NAME=VALUE  --keep-fd N  --gate-fd N  --session-ipc\n"
	"  --hostname NAME  --chdir DIR  --as-pid-1",
	"user= keep-root in-network host-network net-admin tun "
	"ro== rw== ro-data== empty= tmp-bytes= few-devices root= copy== share= shares= "
	"env= keep-fd= gate-fd= session-ipc hostname= chdir= as-pid-1",
	.command_at = 1
};

static void add_isolation(struct list *words, const struct arguments *arguments)
{
	LIST_ADD(words, "bwrap", "--unshare-pid", "--unshare-uts", "--unshare-cgroup");
	if (!option_given(arguments, "--session-ipc"))
		list_add(words, "--unshare-ipc");
	/* CAP_NET_ADMIN is of use only in the user namespace that owns the network: netns-setup's.
	 */
	if (option_given(arguments, "--in-network"))
		list_add(words, "--assert-userns-disabled");
	else
		LIST_ADD(words, "--unshare-user", "--disable-userns", "--uid", GUEST_ID, "--gid",
		    GUEST_ID);
	if (!option_choice(arguments, WORDS("--in-network", "--host-network")))
		list_add(words, "--unshare-net");
	LIST_ADD(words, "--die-with-parent", "--new-session", "--clearenv", "--cap-drop", "ALL");
	if (option_given(arguments, "--net-admin"))
		LIST_ADD(words, "--cap-add", "CAP_NET_ADMIN");
}

static void add_base(struct list *words, const struct arguments *arguments)
{
	const char *size = option_value(arguments, "--tmp-bytes", TMP_BYTES);
	const char *cache = realpath("/etc/ld.so.cache", NULL);

	for (const char *const *tree = system_trees; *tree; tree++) {
		char link[PATH_MAX] = "";

		if (readlink(*tree, link, sizeof(link) - 1) > 0)
			LIST_ADD(words, "--symlink", copy_string(link), *tree);
		else if (access(*tree, F_OK) == 0)
			LIST_ADD(words, "--ro-bind", *tree, *tree);
	}
	/* Its contents, since a link could lead to a place that the sandbox lacks. */
	if (cache)
		add_copied(words, cache, "/etc/ld.so.cache");
	LIST_ADD(
	    words, "--proc", "/proc", "--remount-ro", "/proc", "--size", size, "--tmpfs", "/tmp");
	if (option_given(arguments, "--few-devices"))
		LIST_ADD(words, "--dev-bind", "/dev/null", "/dev/null");
	else
		LIST_ADD(words, "--dev", "/dev");
	LIST_ADD(words, "--size", size, "--tmpfs", "/dev/shm");
}

static void add_variable(struct list *words, const char *pair)
{
	const char *value, *name = option_split("--env", pair, &value);

	LIST_ADD(words, "--setenv", name, value);
}

/* Paths, each with a NUL after it. */
static struct buffer read_shares(const struct arguments *arguments)
{
	const char *path = option_value(arguments, "--shares", NULL);

	return path ? read_input(path, SHARES_LIMIT, "the list of shared paths") :
		      (struct buffer){ 0 };
}

static void add_callers_part(struct list *words, const struct arguments *arguments)
{
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (text_equal(use->name, "--ro"))
			LIST_ADD(words, "--ro-bind", use->value, use->second);
		else if (text_equal(use->name, "--ro-data"))
			LIST_ADD(words, "--ro-bind-data", use->value, use->second);
		else if (text_equal(use->name, "--rw"))
			LIST_ADD(words, "--bind", use->value, use->second);
		else if (text_equal(use->name, "--copy"))
			add_copied(words, use->value, use->second);
		else if (text_equal(use->name, "--env"))
			add_variable(words, use->value);
		else if (text_equal(use->name, "--share"))
			add_shared(words, use->value);
		else if (text_equal(use->name, "--empty"))
			LIST_ADD(words, "--size", option_value(arguments, "--tmp-bytes", TMP_BYTES),
			    "--tmpfs", use->value);
	}
	if (option_given(arguments, "--tun"))
		LIST_ADD(words, "--dev-bind", "/dev/net/tun", "/dev/net/tun");
	if (!option_given(arguments, "--few-devices"))
		LIST_ADD(words, "--remount-ro", "/dev");
	LIST_ADD(words, "--remount-ro", "/");
}

/* bwrap's --uid only relabels: to the host's files and /proc/sys, root would still be root. */
static void drop_root(const char *owner)
{
	/* So that the program can open /dev/stdout, which is a pipe of root's. */
	for (int output = STDOUT_FILENO; owner && output <= STDERR_FILENO; output++)
		share_pipe(output, 0622);
	if (owner)
		become_user(owner);
	if (getuid() == 0 || setuid(0) == 0)
		die_usage("a sandbox does not run as root; give another uid with --user");
}

/* There we are uid 0, but that must be some other user, and no more, outside. */
static void require_own_namespace(void)
{
	struct buffer map = { 0 };
	unsigned long range[3] = { 0 };

	read_file(AT_FDCWD, "/proc/self/uid_map", 4096, &map);
	char *at = buffer_string(&map);

	for (size_t i = 0; i < LENGTH(range); i++)
		range[i] = strtoul(at, &at, 10);
	if (range[0] != 0 || range[1] == 0 || range[2] != 1 || !text_equal(at, "\n"))
		die_usage("--in-network is only for the namespaces that netns-setup makes");
}

static void keep_only(const struct arguments *arguments, int filter)
{
	struct list numbers = option_values(arguments, "--keep-fd");

	/* These are read, and closed, before the program runs. */
	list_extend(&numbers, option_values(arguments, "--ro-data").items);
	list_extend(&numbers, option_values(arguments, "--gate-fd").items);
	int *kept = allocate(numbers.count + 1, sizeof(*kept));

	for (size_t i = 0; i < numbers.count; i++)
		kept[i] = require_int("--keep-fd", numbers.items[i], 3, INT_MAX);
	kept[numbers.count] = filter;
	close_other_descriptors(kept, numbers.count + 1);
	if (fcntl(filter, F_SETFD, 0) < 0)
		die_system("cannot pass on the seccomp filter");
	free(kept);
}

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct list words = { 0 };

	options_expect(&arguments, 1, SIZE_MAX);
	option_choice(&arguments, WORDS("--user", "--in-network", "--keep-root"));
	struct buffer shares = read_shares(&arguments);

	if (option_given(&arguments, "--in-network"))
		require_own_namespace();
	else if (!option_given(&arguments, "--keep-root"))
		drop_root(option_value(&arguments, "--user", NULL));
	int filter = filter_descriptor(option_given(&arguments, "--keep-root"));

	keep_only(&arguments, filter);
	add_isolation(&words, &arguments);
	if (option_given(&arguments, "--root"))
		add_root(&words, option_value(&arguments, "--root", NULL));
	add_base(&words, &arguments);
	for (size_t at = 0; at < shares.length; at += strlen(shares.data + at) + 1)
		add_shared(&words, shares.data + at);
	add_callers_part(&words, &arguments);
	if (option_given(&arguments, "--as-pid-1"))
		list_add(&words, "--as-pid-1");
	LIST_ADD(&words, "--hostname", option_value(&arguments, "--hostname", "xwitness"),
	    "--chdir", option_value(&arguments, "--chdir", "/"), "--seccomp", format("%d", filter),
	    "--");
	list_extend(&words, arguments.operands.items);
	int gate = option_descriptor(&arguments, "--gate-fd", false);

	if (gate >= 0 && (read(gate, &(char){ 0 }, 1) < 0 || close(gate) < 0))
		die_system("cannot read descriptor %d", gate);
	/* bwrap leaves a process of its own inside, whose environment the sandbox could read. */
	process_become(
	    &(struct command){ .words = words.items, .environment = (const char *[]){ NULL } });
}
