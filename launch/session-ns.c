/*
 * session-ns: run a program as pid 1 of new user, pid, mount, network and IPC namespaces, on a
 * private /tmp. When either process ends, the kernel ends everything in them.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/namespace-advice.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/path.h"
#include "lib/base/process.h"

static const struct syntax syntax = {
	"session-ns [--bind FROM TO]... [--sockets DIR]... [--gate-fd N] [--tun] PROGRAM [ARG...]",
	"bind== sockets= gate-fd= tun", .command_at = 1
};

static const char *advice;

static noreturn void refuse(const char *what)
{
	die(EXIT_SYSTEM, "system", "cannot %s (%s): %s", what, strerror(errno), advice);
}

/* Ids stay what they are. Root keeps all that it has, so that a sandbox can drop to another. */
static char *identity_map(const char *name, unsigned int own)
{
	struct buffer outer = { 0 }, map = { 0 };

	if (geteuid() != 0)
		return format("%u %u 1\n", own, own);
	if (!read_file(AT_FDCWD, format("/proc/self/%s", name), 65536, &outer))
		die_system("cannot read /proc/self/%s", name);
	for (char *at = outer.data; at[strspn(at, " \n")];) {
		unsigned long range[3];

		for (size_t i = 0; i < LENGTH(range); i++)
			range[i] = strtoul(at, &at, 10);
		buffer_append_string(&map, format("%lu %lu %lu\n", range[0], range[0], range[2]));
	}
	return buffer_string(&map);
}

/*
 * Some hosts keep /dev/net/tun for root, whose sandboxes run as another user. Root then makes a
 * node of its own, where only the session sees it. In a user namespace it would be too late.
 */
static void open_up_tun(void)
{
	struct stat node;

	if (geteuid() != 0 || stat("/dev/net/tun", &node) < 0 || (node.st_mode & 06) == 06)
		return;
	if (unshare(CLONE_NEWNS) < 0 || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0 ||
	    mount("tun", "/dev/net", "tmpfs", MS_NOSUID | MS_NOEXEC, "mode=755") < 0 ||
	    mknod("/dev/net/tun", S_IFCHR, node.st_rdev) < 0 || chmod("/dev/net/tun", 0666) < 0)
		die_system("cannot make a private /dev/net/tun");
}

/* A map of more than one id can be written only from outside, so a helper stays there. */
static void enter_namespaces(void)
{
	pid_t self = getpid(), helper;
	int entered[2], status = 0;
	char byte;

	make_pipe(entered);
	if ((helper = fork()) == 0) {
		close(entered[1]);
		bool mapped = read(entered[0], &byte, 1) == 1 &&
		    (geteuid() == 0 || write_setting(format("/proc/%d/setgroups", self), "deny")) &&
		    write_setting(
			format("/proc/%d/uid_map", self), identity_map("uid_map", geteuid())) &&
		    write_setting(
			format("/proc/%d/gid_map", self), identity_map("gid_map", getegid()));

		_exit(mapped ? 0 : errno);
	}
	if (helper < 0 ||
	    unshare(CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC) < 0)
		refuse("make namespaces");
	if (!write_all(entered[1], "", 1) || waitpid(helper, &status, 0) < 0)
		die_system("cannot map ids");
	if ((errno = process_shell_status(status)) != 0)
		refuse("map ids");
	close(entered[0]);
	close(entered[1]);
}

static bool make_mount_point(const char *path, bool folder)
{
	const char *parent = path_parent(path);

	if (access(parent, F_OK) < 0 && !make_mount_point(parent, true))
		return false;
	return (folder ? mkdir(path, 0755) : mknod(path, S_IFREG | 0644, 0)) == 0;
}

static void require_below_tmp(const char *path)
{
	if (!path_within(path, "/tmp") || strstr(path, "/.."))
		die_usage("mounts can be only below /tmp, not at %s", path);
}

/* A client finds the server's socket or nothing, even if the server should plant a link there. */
static void mount_sockets(const char *path)
{
	require_below_tmp(path);
	if (!make_mount_point(path, true) ||
	    mount("sockets", path, "tmpfs", MS_NOSUID | MS_NODEV | MS_NOEXEC | MS_NOSYMFOLLOW,
		"mode=1777,size=4k,nr_inodes=8") < 0)
		die_system("cannot mount %s", path);
}

static void bind_source(int source, const struct option_use *use)
{
	struct stat status;

	if (fstat(source, &status) < 0 || !make_mount_point(use->second, S_ISDIR(status.st_mode)) ||
	    mount(format("/proc/self/fd/%d", source), use->second, NULL, MS_BIND | MS_REC, NULL) <
		0)
		die_system("cannot bind %s at %s", use->value, use->second);
	close(source);
}

static void mount_scratch(const struct arguments *arguments)
{
	int *sources = allocate(arguments->use_count, sizeof(*sources));
	struct list sockets = option_values(arguments, "--sockets");
	mode_t mask = umask(022);

	if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0)
		refuse("mount");
	/* Opened first, because the new /tmp may hide them. */
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (use->second)
			require_below_tmp(use->second);
		if (use->second && (sources[i] = open(use->value, O_PATH | O_CLOEXEC)) < 0)
			die_system("cannot open %s", use->value);
	}
	if (mount("scratch", "/tmp", "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") < 0)
		refuse("mount a private /tmp");
	/* For the X server's screens, where the kernel can. */
	mount(NULL, "/tmp", NULL, MS_REMOUNT | MS_NOSUID | MS_NODEV, "huge=within_size");
	list_add(&sockets, "/tmp/.X11-unix");
	for (size_t i = 0; i < sockets.count; i++)
		mount_sockets(sockets.items[i]);
	for (size_t i = 0; i < arguments->use_count; i++)
		if (arguments->uses[i].second)
			bind_source(sources[i], &arguments->uses[i]);
	umask(mask);
	free(sources);
}

static noreturn void be_first_process(const char *const *words, int parent, int gate)
{
	char byte;

	if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || readable_by(parent, 0))
		_exit(EXIT_SYSTEM);
	/* In a mount namespace of its own, so that a tool that joins ours still has its /proc/self.
	 */
	if (unshare(CLONE_NEWNS) < 0 ||
	    mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) < 0)
		refuse("mount /proc");
	if (gate >= 0 && (read(gate, &byte, 1) != 1 || close(gate) < 0))
		_exit(EXIT_REFUSED);
	process_become(&(struct command){ .words = words });
}

static int relay_signals(int signals, pid_t first)
{
	struct signalfd_siginfo received;
	int status = 0;

	while (waitpid(first, &status, WNOHANG) == 0) {
		if (read(signals, &received, sizeof(received)) < 0)
			die_system("cannot receive signals");
		if (received.ssi_signo != SIGCHLD)
			kill(first, (int)received.ssi_signo);
	}
	return process_shell_status(status);
}

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *number = option_value(&arguments, "--gate-fd", NULL);
	int gate = number ? require_int("--gate-fd", number, 3, INT_MAX) : -1;

	options_expect(&arguments, 1, SIZE_MAX);
	advice = namespace_advice();
	signal(SIGCHLD, SIG_DFL);
	if (option_given(&arguments, "--tun"))
		open_up_tun();
	enter_namespaces();
	mount_scratch(&arguments);

	int signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, SIGCHLD, 0 });
	int self = pidfd_open(getpid(), 0);
	pid_t first = self < 0 ? -1 : fork();

	if (first == 0)
		be_first_process(arguments.operands.items, self, gate);
	if (first < 0 || (gate >= 0 && (dprintf(gate, "%d\n", first) < 0 || close(gate) < 0)))
		die_system("cannot start %s", arguments.operands.items[0]);
	return relay_signals(signals, first);
}
