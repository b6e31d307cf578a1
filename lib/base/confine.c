#include "lib/base/confine.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/capability.h>

#include "lib/base/die.h"

/* Without no_new_privs, uid 0 would get them all back at its next exec. */
static void drop_capabilities(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { { 0 } };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || syscall(SYS_capset, &header, sets) < 0 ||
	    syscall(SYS_capget, &header, sets) < 0)
		die_system("cannot drop capabilities");
	if (sets[0].permitted || sets[1].permitted || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1)
		die(EXIT_SYSTEM, "unconfined", "privileges remain after they were dropped");
}

void confine(const struct confinement *confinement)
{
	drop_capabilities();
	landlock_restrict(confinement);
	calls_restrict(confinement->calls);
}
