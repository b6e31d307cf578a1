/*
 * A guest is any program at all, so this is a list of what none needs: ways out of a namespace,
 * ways into another process, and large parts of the kernel that namespaces do not divide.
 */
#include "launch/sandbox/filter.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"

#ifdef __s390__
enum { CLONE_FLAGS_ARGUMENT = 1 };
#else
enum { CLONE_FLAGS_ARGUMENT = 0 };
#endif

/* Newer than some headers. Calls of that age are numbered alike, from each system's base. */
enum { FCHMODAT2 = SYS_openat2 + 15 };

static const char *const forbidden[] = { "unshare", "setns", "mount", "umount", "umount2",
	"pivot_root", "chroot", "ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd",
	"bpf", "userfaultfd", "perf_event_open", "add_key", "keyctl", "request_key", "syslog",
	"acct", "quotactl", "uselib", "modify_ldt", "move_pages", "migrate_pages", "mbind",
	"get_mempolicy", "set_mempolicy", "open_by_handle_at", "kexec_load", "kexec_file_load",
	"init_module", "finit_module", "delete_module", "socketcall", NULL };

/* These get ENOSYS, so that libraries fall back on older calls whose arguments we can see. */
static const char *const absent[] = { "clone3", "io_uring_setup", "io_uring_enter",
	"io_uring_register", "open_tree", "move_mount", "fsopen", "fsconfig", "fsmount", "fspick",
	"mount_setattr", NULL };

static void require(int result)
{
	errno = -result;
	if (result < 0)
		die_system("cannot build the seccomp filter");
}

static void refuse_all(scmp_filter_ctx filter, const char *const *names, uint32_t error)
{
	for (; *names; names++) {
		int number = seccomp_syscall_resolve_name(*names);

		require(number == __NR_SCMP_ERROR ? -ENOSYS : 0);
		/* Other negative numbers stand for calls that this architecture lacks. */
		if (number >= 0)
			require(seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), number, 0));
	}
}

static void refuse_when(
    scmp_filter_ctx filter, int number, uint32_t error, struct scmp_arg_cmp condition)
{
	require(seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(error), number, 1, &condition));
}

/* Some families, such as AF_VSOCK, reach out of a network namespace. */
static void limit_sockets(scmp_filter_ctx filter)
{
	for (scmp_datum_t family = 0; family < AF_NETLINK; family++)
		if (family != AF_UNIX && family != AF_INET && family != AF_INET6)
			refuse_when(filter, SCMP_SYS(socket), EAFNOSUPPORT,
			    SCMP_A0(SCMP_CMP_EQ, family, 0));
	refuse_when(filter, SCMP_SYS(socket), EAFNOSUPPORT, SCMP_A0(SCMP_CMP_GT, AF_NETLINK, 0));
}

/* A set-id file of root's, left in a shared folder, would give root to anyone on the host. */
static void refuse_set_id(scmp_filter_ctx filter)
{
	static const struct {
		const char *name;
		unsigned int mode_argument;
	} calls[] = { { "chmod", 1 }, { "fchmod", 1 }, { "fchmodat", 2 }, { "creat", 1 },
		{ "open", 2 }, { "openat", 3 }, { "mknod", 1 }, { "mknodat", 2 } };

	for (size_t i = 0; i < LENGTH(calls); i++) {
		int number = seccomp_syscall_resolve_name(calls[i].name);

		for (scmp_datum_t bit = S_ISGID; number >= 0 && bit <= S_ISUID; bit *= 2)
			refuse_when(filter, number, EPERM,
			    SCMP_CMP(calls[i].mode_argument, SCMP_CMP_MASKED_EQ, bit, bit));
	}
	refuse_all(filter, WORDS("openat2"), ENOSYS);
	require(seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), FCHMODAT2, 0));
}

int filter_descriptor(bool for_root)
{
	/* Calls of any other architecture, such as 32-bit ones, kill the process. */
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	int descriptor = memory_file("", 0);

	require(filter ? seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS) :
			 -ENOMEM);
	refuse_all(filter, forbidden, EPERM);
	refuse_all(filter, absent, ENOSYS);
	refuse_when(filter, SCMP_SYS(clone), EPERM,
	    SCMP_CMP(CLONE_FLAGS_ARGUMENT, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER));
	/* The kernel ignores the upper half of an ioctl's number, so we must too. */
	refuse_when(
	    filter, SCMP_SYS(ioctl), EPERM, SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, TIOCSTI));
	refuse_when(
	    filter, SCMP_SYS(ioctl), EPERM, SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, TIOCLINUX));
	refuse_when(filter, SCMP_SYS(personality), EPERM, SCMP_A0(SCMP_CMP_NE, 0, 0));
	limit_sockets(filter);
	if (for_root)
		refuse_set_id(filter);
	require(seccomp_export_bpf(filter, descriptor));
	require(lseek(descriptor, 0, SEEK_SET) < 0 ? -errno : 0);
	return descriptor;
}
