/*
 * The system calls that a tool can make; any other fails with EPERM. The filter is a plain list,
 * and is written out here because libseccomp takes longer to compile one than a click takes to
 * send.
 */
#include "lib/base/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>

#include "lib/base/die.h"
#include "lib/base/memory.h"

/* All are little-endian, with 64 bits. Only x86-64 has the calls that the *at forms replaced. */
#if defined(__x86_64__) && !defined(__ILP32__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#define OLD(...) __VA_ARGS__,
#elif defined(__AARCH64EL__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#define OLD(...) ANY(renameat, CALLS_RENAME),
#else
#error "the list of system calls is not written for this architecture"
#endif

/* What isatty() asks in newer C libraries. Its own header clashes with theirs. */
#define GET_TERMIOS2 _IOC(_IOC_READ, 'T', 0x2a, 44)
#define NEW_NAMESPACES                                                                             \
	(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS | \
	    CLONE_NEWCGROUP)

/* The call is allowed to any of the groups, or to all if that is 0, when argument & mask is value.
 */
static const struct rule {
	unsigned int number, groups, argument, mask, value;
} rules[] = {
/* clang-format off */
#define ANY(name, groups) { SYS_##name, groups, 0, 0, 0 }
#define WITH(name, groups, argument, value) { SYS_##name, groups, argument, UINT32_MAX, value }
#define WITHOUT(name, groups, argument, bits) { SYS_##name, groups, argument, bits, 0 }
	ANY(read, 0), ANY(write, 0), ANY(readv, 0), ANY(writev, 0), ANY(pread64, 0), ANY(lseek, 0),
	ANY(recvfrom, 0), ANY(recvmsg, 0), ANY(sendto, 0), ANY(sendmsg, 0), ANY(shutdown, 0),
	ANY(ppoll, 0), ANY(close, 0), ANY(fstat, 0), WITH(newfstatat, 0, 3, AT_EMPTY_PATH),
	WITH(fcntl, 0, 1, F_GETFD), WITH(fcntl, 0, 1, F_SETFD),
	WITH(fcntl, 0, 1, F_GETFL), WITH(fcntl, 0, 1, F_SETFL),
	WITH(ioctl, 0, 1, TCGETS), WITH(ioctl, 0, 1, GET_TERMIOS2), WITH(ioctl, 0, 1, FIONREAD),
	ANY(brk, 0), ANY(munmap, 0), ANY(mremap, 0), ANY(madvise, 0),
	WITHOUT(mmap, 0, 2, PROT_EXEC), WITHOUT(mprotect, 0, 2, PROT_EXEC),
	ANY(rt_sigaction, 0), ANY(rt_sigprocmask, 0), ANY(rt_sigreturn, 0), ANY(sigaltstack, 0),
	ANY(signalfd4, 0), ANY(setitimer, 0), ANY(restart_syscall, 0), ANY(futex, 0),
	ANY(clock_gettime, 0), ANY(gettimeofday, 0), ANY(getrandom, 0),
	ANY(getpid, 0), ANY(gettid, 0), ANY(getuid, 0), ANY(geteuid, 0),
	ANY(exit, 0), ANY(exit_group, 0),

	WITHOUT(openat, CALLS_READ, 2, O_ACCMODE | O_CREAT | O_TRUNC),
	ANY(getdents64, CALLS_READ), ANY(newfstatat, CALLS_READ), ANY(flock, CALLS_READ),
	ANY(faccessat, CALLS_READ), ANY(faccessat2, CALLS_READ),

	ANY(openat, CALLS_WRITE), ANY(mkdirat, CALLS_WRITE), ANY(fchmod, CALLS_WRITE),
	ANY(ftruncate, CALLS_WRITE | CALLS_TRUNCATE), ANY(fallocate, CALLS_WRITE), ANY(fsync, CALLS_WRITE), ANY(fdatasync, CALLS_WRITE),
	WITH(fcntl, CALLS_WRITE, 1, F_SETLKW), ANY(sync_file_range, CALLS_WRITE),
	ANY(renameat2, CALLS_RENAME), ANY(unlinkat, CALLS_RENAME),

	ANY(openat2, CALLS_RUNTIME), WITH(fcntl, CALLS_RUNTIME, 1, F_SETLEASE),
	ANY(inotify_init1, CALLS_RUNTIME), ANY(inotify_add_watch, CALLS_RUNTIME),

	ANY(pidfd_send_signal, CALLS_CHILD), ANY(wait4, CALLS_CHILD | CALLS_FORK),

	WITHOUT(clone, CALLS_FORK, 0, NEW_NAMESPACES), ANY(set_robust_list, CALLS_FORK),
	ANY(setsid, CALLS_FORK), ANY(chdir, CALLS_FORK), ANY(dup3, CALLS_FORK),
	ANY(close_range, CALLS_FORK), ANY(seccomp, CALLS_FORK),

	ANY(execve, CALLS_EXEC), ANY(mmap, CALLS_EXEC), ANY(mprotect, CALLS_EXEC),
	ANY(pipe2, CALLS_EXEC), ANY(memfd_create, CALLS_EXEC), ANY(pidfd_open, CALLS_EXEC),
	WITH(fcntl, CALLS_EXEC, 1, F_DUPFD_CLOEXEC), WITH(prctl, CALLS_EXEC, 0, PR_SET_PDEATHSIG),
	ANY(getppid, CALLS_EXEC), ANY(set_tid_address, CALLS_EXEC), ANY(rseq, CALLS_EXEC),
	ANY(readlinkat, CALLS_EXEC | CALLS_LINKS), ANY(sched_getaffinity, CALLS_EXEC | CALLS_THREAD),
	WITH(prlimit64, CALLS_EXEC | CALLS_GLIB, 0, 0),

	ANY(dup3, CALLS_RESIDENT), ANY(close_range, CALLS_RESIDENT), WITH(fcntl, CALLS_RESIDENT, 1, F_DUPFD_CLOEXEC),
	WITH(socketpair, CALLS_RESIDENT, 0, AF_UNIX), ANY(memfd_create, CALLS_PICTURES),

	{ SYS_clone, CALLS_THREAD, 0, CLONE_THREAD | NEW_NAMESPACES, CLONE_THREAD },
	ANY(set_robust_list, CALLS_THREAD), ANY(rseq, CALLS_THREAD), ANY(getcpu, CALLS_THREAD),
	WITH(sched_setaffinity, CALLS_THREAD, 0, 0),

	ANY(accept4, CALLS_ACCEPT), ANY(setsockopt, CALLS_ACCEPT),
	WITH(socket, CALLS_UNIX, 0, AF_UNIX), ANY(connect, CALLS_UNIX | CALLS_TCP),
	WITH(socket, CALLS_TCP, 0, AF_INET), WITH(socket, CALLS_TCP, 0, AF_INET6),

	ANY(eventfd2, CALLS_GLIB), ANY(getsockname, CALLS_GLIB), ANY(getsockopt, CALLS_GLIB),
	ANY(getresuid, CALLS_GLIB), ANY(getresgid, CALLS_GLIB), ANY(getgid, CALLS_GLIB),
	ANY(getegid, CALLS_GLIB), ANY(clock_getres, CALLS_GLIB), ANY(clock_nanosleep, CALLS_GLIB),

	OLD(ANY(poll, 0), ANY(time, 0), ANY(access, CALLS_READ), ANY(rename, CALLS_RENAME),
	    ANY(renameat, CALLS_RENAME), ANY(unlink, CALLS_RENAME), ANY(dup2, CALLS_FORK),
	    ANY(arch_prctl, CALLS_EXEC), ANY(readlink, CALLS_EXEC | CALLS_LINKS))
	/* clang-format on */
};

#define LOAD(field) (struct sock_filter) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, field)
#define UNLESS(value, skipped)                                                                     \
	(struct sock_filter) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped)
#define RETURN(verdict) (struct sock_filter) BPF_STMT(BPF_RET | BPF_K, verdict)
#define FIELD(name) (uint32_t) offsetof(struct seccomp_data, name)

enum { LONGEST_RULE = 6, BAND = 32, BANDS = 14 };

/* The call's number is in the accumulator before and after. */
static struct sock_filter *compile(struct sock_filter *next, const struct rule *rule)
{
	*next++ = UNLESS(rule->number, rule->mask ? LONGEST_RULE - 1 : 1);
	if (rule->mask) {
		*next++ = LOAD(FIELD(args) + 8 * rule->argument);
		*next++ = (struct sock_filter)BPF_STMT(BPF_ALU | BPF_AND | BPF_K, rule->mask);
		*next++ = UNLESS(rule->value, 1);
	}
	*next++ = RETURN(SECCOMP_RET_ALLOW);
	if (rule->mask)
		*next++ = LOAD(FIELD(nr));
	return next;
}

/* The kernel tries a new filter on every number. Each is spared the rules of the other bands. */
static struct sock_filter *compile_band(
    struct sock_filter *jump, unsigned int band, unsigned int calls)
{
	/* So that abort() works: a tool can signal itself, and nobody else. */
	const struct rule signal_self = WITH(tgkill, 0, 0, (unsigned int)getpid());
	struct sock_filter *first = jump + 1, *next = first;

	for (const struct rule *rule = rules; rule < rules + LENGTH(rules); rule++)
		if (rule->number / BAND == band && (!rule->groups || rule->groups & calls))
			next = compile(next, rule);
	if (signal_self.number / BAND == band)
		next = compile(next, &signal_self);
	*next++ = RETURN(SECCOMP_RET_ERRNO | EPERM);
	if (next - first > UINT8_MAX)
		abort();
	*jump = (struct sock_filter)BPF_JUMP(
	    BPF_JMP | BPF_JGE | BPF_K, (band + 1) * BAND, (uint8_t)(next - first), 0);
	return next;
}

void calls_restrict(unsigned int calls)
{
	struct sock_filter program[LONGEST_RULE * (LENGTH(rules) + BANDS)], *next = program;

	*next++ = LOAD(FIELD(arch));
	*next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 1, 0);
	*next++ = RETURN(SECCOMP_RET_KILL_PROCESS);
	*next++ = LOAD(FIELD(nr));
	/* Its flags cannot be examined. Only on this error does the C library go back to clone. */
	*next++ = UNLESS(SYS_clone3, 1);
	*next++ = RETURN(SECCOMP_RET_ERRNO | ENOSYS);
	for (unsigned int band = 0; band < BANDS; band++)
		next = compile_band(next, band, calls);
	*next++ = RETURN(SECCOMP_RET_ERRNO | EPERM);
	if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0,
		&(struct sock_fprog){ (unsigned short)(next - program), program }) < 0)
		die_system("cannot apply the seccomp filter");
	/* No list has this, and it cannot fail for any other reason. */
	if (syscall(SYS_getpgid, 0) >= 0)
		die(EXIT_SYSTEM, "unconfined", "the seccomp filter was applied, but has no effect");
}
