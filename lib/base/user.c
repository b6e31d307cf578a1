#include "lib/base/user.h"

#include <errno.h>
#include <grp.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/number.h"

static bool set_all(uid_t user, gid_t group)
{
	return setresgid(group, group, group) == 0 && setresuid(user, user, user) == 0;
}

/* These calls report no error, only the id that was in force before. */
static bool set_for_files(uid_t user, gid_t group)
{
	setfsgid(group);
	setfsuid(user);
	errno = EPERM;
	return (gid_t)setfsgid(group) == group && (uid_t)setfsuid(user) == user;
}

static void change(const char *owner, bool (*set)(uid_t, gid_t))
{
	pid_t parent = getppid();
	int death_signal = 0;
	uid_t user;
	gid_t group;

	require_owner("the user", owner, &user, &group);
	if (prctl(PR_GET_PDEATHSIG, &death_signal) < 0 || setgroups(0, NULL) < 0 ||
	    !set(user, group) || prctl(PR_SET_PDEATHSIG, death_signal) < 0)
		die_system("cannot become user %s", owner);
	if (death_signal && getppid() != parent)
		raise(death_signal);
}

void become_user(const char *owner)
{
	change(owner, set_all);
}

void become_user_for_files(const char *owner)
{
	change(owner, set_for_files);
}
