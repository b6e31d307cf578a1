/* What the services find in /tmp/xwitness, besides the mounts: see xwitness-services(7). */
#include "launch/keeper/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/cookie.h"
#include "lib/base/address.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/programs.h"
#include "lib/session/scratch.h"
#include "lib/session/trees.h"

static void require(bool made, const char *name)
{
	if (!made)
		die_system("cannot make " SCRATCH "/%s in the session", name);
}

static void put_folder(int scratch, const char *name)
{
	require((mkdirat(scratch, name, 0755) == 0 || errno == EEXIST) &&
		fchmodat(scratch, name, 0755, 0) == 0,
	    name);
}

static void put_bytes(int scratch, const char *name, const void *bytes, size_t length)
{
	int file = create_file(scratch, name, 0444);

	require(file >= 0 && write_all(file, bytes, length) && close(file) == 0, name);
}

static void put_text(int scratch, const char *name, const char *text)
{
	put_bytes(scratch, name, text, strlen(text));
}

static void put_link(int scratch, const char *name, const char *target)
{
	require(symlinkat(target, scratch, name) == 0, name);
}

/* Readable by all, since nobody outside the session can reach this file system. */
static void put_cookies(int scratch, bool untrusted)
{
	uint8_t cookie[COOKIE_SIZE];

	require(getrandom(cookie, sizeof(cookie), 0) == sizeof(cookie), "Xauthority");
	struct buffer file = cookie_file(cookie);

	put_bytes(scratch, path_name(SCRATCH_COOKIE), file.data, file.length);
	/* An untrusted one can come only from the server, so xvfb-guard fills it in. */
	put_bytes(scratch, path_name(SCRATCH_GUEST_COOKIE), file.data, untrusted ? 0 : file.length);
	require(fchmodat(scratch, path_name(SCRATCH_GUEST_COOKIE), 0644, 0) == 0, "Xauthority");
}

/* programs is the services' whole PATH, so they run only what was hashed. */
static void put_program(int scratch, const struct program *program)
{
	const char *target =
	    program->package ? program_path(program) : format(SCRATCH "/%s", program->name);

	/* session-ns has bound any other there already. */
	if (!program->package || (target && in_system_tree(target)))
		put_link(scratch, format("programs/%s", path_name(program->name)), target);
}

static void put_script(int scratch, const struct program *program)
{
	/* The live view is linked into the scan directory only when it is asked for. */
	const char *name =
	    format("%s%s", program->feature == FOR_VNC ? "" : "scan/", program_script(program));

	put_folder(scratch, path_parent(name));
	if (text_equal(path_name(name), "log")) {
		put_folder(scratch, name);
		name = format("%s/run", name);
	}
	put_link(scratch, name, program_launch_path(program));
}

static int put_spawn_socket(int scratch)
{
	const char *name = path_name(SCRATCH_SPAWN);
	struct sockaddr_un address = unix_address(format("/proc/self/fd/%d/%s", scratch, name));
	int door = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	require(door >= 0 && bind(door, (struct sockaddr *)&address, sizeof(address)) == 0, name);
	return door;
}

void scratch_fill(struct keeper *keeper)
{
	int scratch = keeper->scratch;

	put_cookies(scratch, keeper->configuration->untrusted);
	put_folder(scratch, path_name(SCRATCH_SCREENS));
	screens_make_files(scratch, keeper->configuration);
	keeper->spawn = put_spawn_socket(scratch);
	put_folder(scratch, "etc");
	json_each (file, keeper->configuration->etc)
		put_text(scratch, format("etc/%s", file->string), file->valuestring);
	/* The guest's user makes its root there. */
	put_folder(scratch, "roots");
	require(fchmodat(scratch, "roots", 01777, 0) == 0, "roots");
	put_folder(scratch, "programs");
	put_folder(scratch, "scan");
	put_folder(scratch, ENDED_FOLDER);
	each_program (program, keeper->configuration)
		(program_script(program) ? put_script : put_program)(scratch, program);
	for (const char *const *fifo =
		 WORDS("settings-ready", "x-ready", "wm-ready", "bus-ready", "a11y-ready");
	     *fifo; fifo++)
		require(mkfifoat(scratch, *fifo, 0600) == 0, *fifo);
	for (const char *const *fifo = WORDS("trace-ready", "observer-ready");
	     keeper->configuration->trace && *fifo; fifo++)
		require(mkfifoat(scratch, *fifo, 0600) == 0, *fifo);
	if (keeper->configuration->vnc) {
		put_text(scratch, "vnc/notification-fd", "3\n");
		put_text(scratch, "vnc/down-signal", "SIGQUIT\n");
		require(mkfifoat(scratch, "vnc/alive", 0600) == 0, "vnc/alive");
	}
}

void scratch_put_settings(const struct keeper *keeper, const cJSON *settings)
{
	struct buffer paths = { 0 };

	json_each (path, json_get(settings, "shown"))
		buffer_append(&paths, path->valuestring, strlen(path->valuestring) + 1);
	put_bytes(keeper->scratch, "host-settings", buffer_string(&paths), paths.length);
}
