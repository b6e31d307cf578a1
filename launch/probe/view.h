/* What /proc shows of a process. Taking it needs privileges; making sense of it does not. */
#pragma once

#include <sys/types.h>

#include "lib/base/json.h"

#define NAMESPACE_NAMES "user", "mnt", "pid", "net", "ipc", "uts", "cgroup"
enum { NS_USER, NS_MOUNT, NS_PID, NS_NET, NAMESPACES = 7 };

struct view {
	pid_t pid;
	/* Files, as they were read. */
	struct buffer status, limits, mounts, devices, routes;
	/* Links; NULL where they cannot be read. */
	const char *namespaces[NAMESPACES];
};

/* False if the process has gone, or is a zombie. */
bool view_take(pid_t pid, struct view *view);
bool view_shares(const struct view *left, const struct view *right, int namespace);

/* Its ids, capabilities, filters, limits, namespaces, network and mounts. host is a process
 * outside. */
cJSON *view_describe(const struct view *view, const struct view *host);

struct exceptions {
	bool root, net_admin, shared_ipc, host_network;
};

/* Each adds what is wrong with those facts: for any confined process, and for one in a sandbox. */
void judge_privileges(const cJSON *facts, unsigned long long allowed, struct list *faults);
void judge_sandbox(const cJSON *facts, struct exceptions exceptions, struct list *faults);
