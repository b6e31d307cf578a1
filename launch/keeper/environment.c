/* The guest's environment. It travels in a file, since anyone can read a command line. */
#include "launch/keeper/keeper.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/log-watch.h"

/* Anything shorter is no token, and would be found all over a log. */
enum { SHORTEST_MASKED = 8 };

/* What names the host's display, its buses or its agents, none of which the guest can reach. */
static const char *const of_the_host[] = { "WAYLAND_*", "DBUS_*_BUS_*", "DBUS_STARTER_*",
	"AT_SPI_BUS_ADDRESS=*", "SSH_AUTH_SOCK=*", "SSH_AGENT_PID=*", "GPG_AGENT_INFO=*",
	"GNOME_KEYRING_*", "KRB5CCNAME=*", "SESSION_MANAGER=*", "ICEAUTHORITY=*",
	"XDG_RUNTIME_DIR=*", "XDG_SESSION_*", "XDG_ACTIVATION_TOKEN=*", "DESKTOP_STARTUP_ID=*",
	"WINDOWID=*", "PULSE_SERVER=*", "PULSE_COOKIE=*", "PIPEWIRE_*", "SWAYSOCK=*", "I3SOCK=*",
	"NOTIFY_SOCKET=*", "GDK_BACKEND=wayland*", "QT_QPA_PLATFORM=wayland*",
	"SDL_VIDEODRIVER=wayland*", "MOZ_ENABLE_WAYLAND=*", NULL };

/* Without one of these, programs use /tmp or home, which the guest has. */
static bool names_missing_place(
    const struct configuration *configuration, const char *name, const char *value)
{
	struct list writable = configuration->read_write;
	const char *home = configuration->home;

	if (*value != '/' || path_within_any(value, &writable))
		return false;
	if (text_is_among(name, WORDS("TMPDIR", "TMP", "TEMP")))
		return !text_equal(value, "/tmp");
	return fnmatch("XDG_*_HOME", name, 0) == 0 && !(home && path_within(value, home));
}

static bool is_passed(
    const struct configuration *configuration, const char *name, const char *variable)
{
	/* It is ours and not the caller's, and would misname an xwitness that the guest runs. */
	if (text_equal(name, COMMAND_VARIABLE))
		return false;
	if (list_sorted_contains(&configuration->passed_environment, name))
		return true;
	if (!configuration->shares_caller || json_get(configuration->environment, name))
		return false;
	for (const char *const *pattern = of_the_host; *pattern; pattern++)
		if (fnmatch(*pattern, variable, 0) == 0)
			return false;
	return !names_missing_place(configuration, name, variable + strlen(name) + 1);
}

static void add(struct buffer *block, const char *variable)
{
	buffer_append(block, variable, strlen(variable) + 1);
}

int guest_environment_file(const struct configuration *configuration)
{
	struct buffer block = { 0 };

	json_each (variable, configuration->environment)
		add(&block, format("%s=%s", variable->string, variable->valuestring));
	for (char **variable = environ; *variable; variable++)
		if (strchr(*variable, '=') &&
		    is_passed(configuration,
			format("%.*s", (int)strcspn(*variable, "="), *variable), *variable))
			add(&block, *variable);
	return memory_file(block.data, block.length);
}

void guest_environment_mask(const struct keeper *keeper)
{
	const struct list *names = &keeper->configuration->passed_environment;

	for (size_t i = 0; i < names->count; i++) {
		const char *value = getenv(names->items[i]);
		size_t length = value ? strlen(value) : 0;

		if (length >= SHORTEST_MASKED && length <= MASK_LIMIT)
			send(keeper->logger, format("%c%s", MASK_REQUEST, value), 1 + length,
			    MSG_NOSIGNAL | MSG_DONTWAIT);
	}
}
