#include "launch/namespace-advice.h"

#include <fcntl.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"

static bool setting_is(const char *path, const char *value)
{
	struct buffer text = { 0 };

	return read_file(AT_FDCWD, path, 32, &text) && text_equal(text.data, value);
}

const char *namespace_advice(void)
{
	if (setting_is("/proc/sys/user/max_user_namespaces", "0\n"))
		return "user namespaces are off; run: sudo sysctl user.max_user_namespaces=16384";
	if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", "0\n"))
		return "user namespaces are for root only; run: sudo sysctl "
		       "kernel.unprivileged_userns_clone=1";
	if (setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n"))
		return format(
		    "AppArmor restricts user namespaces, as on Ubuntu 24.04; run: "
		    "echo 'abi <abi/4.0>, profile xwitness \"%s\" flags=(unconfined) { userns, }' "
		    "| sudo tee /etc/apparmor.d/xwitness && sudo apparmor_parser -r "
		    "/etc/apparmor.d/xwitness",
		    path_installed(LIBEXEC_FOLDER "/session-ns"));
	return "in a container, allow nested namespaces and an unmasked /proc; for Docker that is "
	       "--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
	       "--security-opt systempaths=unconfined";
}
