/*
 * How a tool gives up all that it does not need, before it reads anything that the guest or the X
 * server can influence. What each tool keeps is listed in doc/security.md.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Groups of system calls: see calls.c. Every tool may compute, and use the descriptors that it has.
 */
enum calls {
	CALLS_READ = 1 << 0,	/* open files to read, list folders */
	CALLS_WRITE = 1 << 1,	/* make and write files and folders */
	CALLS_RENAME = 1 << 2,	/* rename and delete them */
	CALLS_RUNTIME = 1 << 3, /* openat2, inotify and leases */
	CALLS_CHILD = 1 << 4,	/* signal and reap the children that it has a pidfd of */
	CALLS_FORK = 1 << 5,
	CALLS_EXEC = 1 << 6,
	CALLS_ACCEPT = 1 << 7,
	CALLS_UNIX = 1 << 8,	  /* connect to Unix sockets */
	CALLS_TCP = 1 << 9,	  /* connect over IP */
	CALLS_GLIB = 1 << 10,	  /* what GLib and libdbus ask of the system */
	CALLS_LINKS = 1 << 11,	  /* read symbolic links */
	CALLS_RESIDENT = 1 << 12, /* make, renumber and close descriptors between commands */
	CALLS_TRUNCATE = 1 << 13, /* a file that it has open for writing */
	CALLS_THREAD = 1 << 14,
	CALLS_PICTURES = 1 << 15, /* make files in memory */
};

struct confinement {
	unsigned int calls;
	/* If above 0, a descriptor of the one folder in which those calls work. */
	int folder;
	/* More that can be read, or run: a NULL-terminated list of paths, which need not exist. */
	const char *const *readable;
	/* Where CALLS_TCP may connect. */
	const int *ports;
	size_t port_count;
};

/* No capabilities, no_new_privs, Landlock and a seccomp allow-list. Dies unless each reads back. */
void confine(const struct confinement *confinement);
/* The version of Landlock's interface that this kernel has; 0 if it has none. */
int landlock_abi(void);

/* Two of its layers. With CALLS_FORK, a child can apply the second again, to give up more. */
void landlock_restrict(const struct confinement *confinement);
void calls_restrict(unsigned int calls);
