/* sandbox: the one policy. It drops root, adds the caller's mounts to the base, and execs bwrap. */
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "launch/sandbox/filter.h"
#include "launch/trees.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/options.h"
#include "lib/process.h"
#include "lib/text.h"

static const struct syntax syntax = {
	"sandbox [--user UID:GID] [--ro FROM TO] [--rw FROM TO] [--share PATH] [--hostname NAME] "
	"[--chdir DIR] [--keep-fd N] [--as-pid-1] PROGRAM [ARG...]",
	"user= ro== rw== share= hostname= chdir= keep-fd= as-pid-1", 1
};

static void add_base(struct list *words)
{
	LIST_ADD(words, "bwrap", "--unshare-user", "--unshare-ipc", "--unshare-pid",
	    "--unshare-net", "--unshare-uts", "--unshare-cgroup", "--disable-userns");
	LIST_ADD(words, "--uid", GUEST_ID, "--gid", GUEST_ID, "--cap-drop", "ALL");
	LIST_ADD(words, "--die-with-parent", "--new-session", "--clearenv");
	for (const char *const *tree = system_trees; *tree; tree++) {
		char link[PATH_MAX] = "";

		if (readlink(*tree, link, sizeof(link) - 1) > 0)
			LIST_ADD(words, "--symlink", copy_string(link), *tree);
		else if (access(*tree, F_OK) == 0)
			LIST_ADD(words, "--ro-bind", *tree, *tree);
	}
	LIST_ADD(words, "--ro-bind-try", "/etc/ld.so.cache", "/etc/ld.so.cache");
	LIST_ADD(
	    words, "--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev", "--tmpfs", "/tmp");
}

static void add_mounts(struct list *words, const struct arguments *arguments)
{
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (text_equal(use->name, "--ro"))
			LIST_ADD(words, "--ro-bind", use->value, use->second);
		else if (text_equal(use->name, "--rw"))
			LIST_ADD(words, "--bind", use->value, use->second);
		else if (text_equal(use->name, "--share"))
			LIST_ADD(words, "--ro-bind-try", use->value, use->value);
	}
	LIST_ADD(words, "--remount-ro", "/");
}

/* bwrap's --uid only relabels: to the host's files and /proc/sys, root would still be root. */
static void drop_root(const char *owner)
{
	uid_t user = getuid();
	gid_t group;

	if (owner) {
		require_owner("--user", owner, &user, &group);
		if (setgroups(0, NULL) < 0 || setresgid(group, group, group) < 0 ||
		    setresuid(user, user, user) < 0)
			die_system("cannot become user %s", owner);
	}
	if (user == 0 || setuid(0) == 0)
		die_usage("a sandbox does not run as root; give another uid with --user");
}

static void keep_only(const struct arguments *arguments, int filter)
{
	struct list numbers = option_values(arguments, "--keep-fd");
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
	drop_root(option_value(&arguments, "--user", NULL));
	int filter = filter_descriptor();

	keep_only(&arguments, filter);
	add_base(&words);
	add_mounts(&words, &arguments);
	if (option_given(&arguments, "--as-pid-1"))
		list_add(&words, "--as-pid-1");
	LIST_ADD(&words, "--hostname", option_value(&arguments, "--hostname", "xwitness"),
	    "--chdir", option_value(&arguments, "--chdir", "/"), "--seccomp", format("%d", filter),
	    "--");
	list_extend(&words, arguments.operands.items);
	/* bwrap leaves a process of its own inside, whose environment the sandbox could read. */
	process_become(
	    &(struct command){ .words = words.items, .environment = (const char *[]){ NULL } });
}
