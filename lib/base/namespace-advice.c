#include "lib/base/namespace-advice.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

#define CONTAINER_FIX                                                                              \
	"in a container, allow nested namespaces and an unmasked /proc; for Docker that is "       \
	"--security-opt seccomp=unconfined --security-opt apparmor=unconfined "                    \
	"--security-opt systempaths=unconfined"

static bool setting_is(const char *path, const char *value)
{
	struct buffer text = { 0 };

	return read_file(AT_FDCWD, path, 32, &text) && text_equal(text.data, value);
}

bool in_container(void)
{
	for (const char *const *mark =
		 WORDS("/.dockerenv", "/run/.containerenv", "/run/systemd/container");
	     *mark; mark++)
		if (access(*mark, F_OK) == 0)
			return true;
	return getenv("container") || getenv("KUBERNETES_SERVICE_HOST");
}

static const char *apparmor_fix(void)
{
	char self[4096] = "";

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		die_system("cannot find this program through /proc/self/exe");
	const char *name = text_equal(path_name(self), "session-ns") ? "xwitness" : path_name(self);

	return format("AppArmor restricts user namespaces, as on Ubuntu 24.04; run: "
		      "echo 'abi <abi/4.0>, profile %s \"%s\" flags=(unconfined) { userns, }' "
		      "| sudo tee /etc/apparmor.d/%s && sudo apparmor_parser -r /etc/apparmor.d/%s",
	    name, self, name, name);
}

const char *namespace_advice(void)
{
	if (setting_is("/proc/sys/user/max_user_namespaces", "0\n"))
		return "user namespaces are off; run: sudo sysctl user.max_user_namespaces=16384";
	if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", "0\n"))
		return "user namespaces are for root only; run: sudo sysctl "
		       "kernel.unprivileged_userns_clone=1";
	if (!setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n"))
		return CONTAINER_FIX;
	/* A container shows the host's setting, but its own restrictions come first. */
	if (in_container())
		return format(
		    CONTAINER_FIX "; if that is not enough, then on the host %s", apparmor_fix());
	return apparmor_fix();
}

static bool is_mapped(const char *path, unsigned long id)
{
	struct buffer map = { 0 };

	read_file(AT_FDCWD, path, 65536, &map);
	for (char *at = buffer_string(&map); at[strspn(at, " \n")];) {
		unsigned long first = strtoul(at, &at, 10);

		strtoul(at, &at, 10);
		if (id - first < strtoul(at, &at, 10))
			return true;
	}
	return false;
}

void require_mapped_user(const char *owner)
{
	uid_t user;
	gid_t group;

	if (!owner)
		return;
	require_owner("the user", owner, &user, &group);
	if (!is_mapped("/proc/self/uid_map", user) || !is_mapped("/proc/self/gid_map", group))
		die(EXIT_SYSTEM, "system",
		    "root's sandboxes run as user %s, who is not mapped in this user namespace; "
		    "unshare -Ur, for one, maps a single user, root; use unshare -Uc to stay "
		    "yourself, or map more users and choose one with --user",
		    owner);
}
