/* The files and ports that a tool can reach. */
#include "lib/base/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/landlock.h>

#include "lib/base/die.h"
#include "lib/base/memory.h"

/* From later versions of the interface than some headers know. */
enum {
	FS_TRUNCATE = 1 << 14,
	NET_BIND = 1,
	NET_CONNECT = 2,
	RULE_PORT = 2,
	SCOPE_ABSTRACT_SOCKET = 1
};
enum { ABI_NET = 4, ABI_SCOPE = 6 };

struct ruleset {
	uint64_t files, network, scopes;
};

/* Kernels built without it, and containers that filter it out, say so in these ways. */
int landlock_abi(void)
{
	long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);

	if (abi < 0 && errno != ENOSYS && errno != EOPNOTSUPP && errno != EPERM)
		die_system("cannot ask for Landlock's version");
	return abi < 0 ? 0 : (int)abi;
}

static uint64_t rights_known(int abi)
{
	static const int counts[] = { 0, 13, 14, 15, 15, 16 };

	return (UINT64_C(1) << counts[abi < (int)LENGTH(counts) ? abi : (int)LENGTH(counts) - 1]) -
	    1;
}

static uint64_t rights_for(unsigned int calls)
{
	return (calls & (CALLS_READ | CALLS_WRITE) ?
		       LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR :
		       0) |
	    (calls & CALLS_WRITE ? LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
			LANDLOCK_ACCESS_FS_MAKE_DIR | FS_TRUNCATE :
				   0) |
	    (calls & CALLS_RENAME ? LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG :
				    0) |
	    (calls & CALLS_EXEC ? LANDLOCK_ACCESS_FS_EXECUTE : 0);
}

static void allow(int ruleset, int place, uint64_t rights)
{
	struct stat status;

	if (fstat(place, &status) == 0 && !S_ISDIR(status.st_mode))
		rights &= LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
	if (syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH,
		&(struct landlock_path_beneath_attr){ rights, place }, 0) < 0)
		die_system("cannot add a Landlock rule");
}

static void add_rules(int ruleset, const struct confinement *confinement, int abi)
{
	if (confinement->folder > 0)
		allow(ruleset, confinement->folder,
		    rights_for(confinement->calls) & rights_known(abi));
	for (const char *const *path = confinement->readable; path && *path; path++) {
		int place = open(*path, O_PATH | O_CLOEXEC);

		if (place < 0)
			continue;
		allow(ruleset, place, rights_for(CALLS_READ | (confinement->calls & CALLS_EXEC)));
		close(place);
	}
	for (size_t i = 0; i < confinement->port_count && abi >= ABI_NET; i++)
		if (syscall(SYS_landlock_add_rule, ruleset, RULE_PORT,
			(uint64_t[]){ NET_CONNECT, (uint64_t)confinement->ports[i] }, 0) < 0)
			die_system("cannot add a Landlock rule");
}

void landlock_restrict(const struct confinement *confinement)
{
	int abi = landlock_abi();
	struct ruleset handled = { rights_known(abi), abi >= ABI_NET ? NET_BIND | NET_CONNECT : 0,
		abi >= ABI_SCOPE ? SCOPE_ABSTRACT_SOCKET : 0 };

	if (!abi)
		return;
	int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);

	if (ruleset < 0)
		die_system("cannot make a Landlock ruleset");
	add_rules(ruleset, confinement, abi);
	if (syscall(SYS_landlock_restrict_self, ruleset, 0) < 0 || close(ruleset) < 0)
		die_system("cannot apply Landlock");
	/* Anyone may write there, and no tool's rules allow it. */
	if (open("/dev/null", O_WRONLY | O_CLOEXEC) >= 0)
		die(EXIT_SYSTEM, "unconfined", "Landlock was applied, but has no effect");
}
