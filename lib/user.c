/* Apart from privilege.c, so that a program that only changes its user needs no libcap. */
#include "lib/privilege.h"

#include <grp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "lib/die.h"
#include "lib/number.h"

void become_user(const char *owner)
{
	pid_t parent = getppid();
	int death_signal = 0;
	uid_t user;
	gid_t group;

	require_owner("the user", owner, &user, &group);
	if (prctl(PR_GET_PDEATHSIG, &death_signal) < 0 || setgroups(0, NULL) < 0 ||
	    setresgid(group, group, group) < 0 || setresuid(user, user, user) < 0 ||
	    prctl(PR_SET_PDEATHSIG, death_signal) < 0)
		die_system("cannot become user %s", owner);
	if (death_signal && getppid() != parent)
		raise(death_signal);
}
