/* What the services find in /tmp/xwitness, besides the mounts: see xwitness-services(7). */
#include "launch/keeper/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/programs.h"
#include "launch/summary.h"
#include "launch/trees.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"

enum { COOKIE_SIZE = 16 };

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
static void put_cookie(int scratch)
{
	/* FamilyWild with no address, display 0, and then the name and the cookie's length. */
	static const char header[] = "\377\377\0\0\0\0010\0\22MIT-MAGIC-COOKIE-1\0\20";
	char entry[sizeof(header) - 1 + COOKIE_SIZE];

	memcpy(entry, header, sizeof(header) - 1);
	require(getrandom(entry + sizeof(header) - 1, COOKIE_SIZE, 0) == COOKIE_SIZE, "Xauthority");
	put_bytes(scratch, path_name(SCRATCH_COOKIE), entry, sizeof(entry));
}

static void put_etc(int scratch, const cJSON *configuration)
{
	const char *user = json_string(configuration, "user_name");

	put_folder(scratch, "etc");
	put_text(scratch, "etc/passwd",
	    format("%s:x:" GUEST_ID ":" GUEST_ID "::" GUEST_HOME ":/bin/sh\n", user));
	put_text(scratch, "etc/group", format("%s:x:" GUEST_ID ":\n", user));
	put_text(scratch, "etc/hosts",
	    format("127.0.0.1 localhost\n127.0.1.1 %s\n", json_string(configuration, "hostname")));
	put_text(scratch, "etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n");
	/* The same everywhere: toolkits want one, and the host's would identify it. */
	put_text(scratch, "etc/machine-id", "00000000000000000000000000000001\n");
}

/* This folder is the services' whole PATH, so they run only what was hashed. */
static void put_programs(int scratch, const cJSON *prepared)
{
	put_folder(scratch, "programs");
	for (const char *const *own = own_programs; *own; own++)
		put_link(
		    scratch, format("programs/%s", path_name(*own)), format(SCRATCH "/%s", *own));
	json_each (file, json_get(prepared, "files"))
		if (text_equal(json_string(file, "role"), "system") &&
		    in_system_tree(json_string(file, "path")))
			put_link(scratch, format("programs/%s", json_string(file, "name")),
			    json_string(file, "path"));
}

static void put_services(int scratch)
{
	put_folder(scratch, "scan");
	for (const char *const *script = service_scripts; *script; script++) {
		const char *name = format("scan/%s", *script);

		if (text_equal(path_name(name), "run"))
			put_folder(scratch, path_parent(name));
		if (text_equal(path_name(name), "log")) {
			put_folder(scratch, name);
			name = format("%s/run", name);
		}
		put_link(scratch, name, format(SCRATCH "/" LIBEXEC_FOLDER "/services/%s", *script));
	}
	require(mkfifoat(scratch, "x-ready", 0600) == 0, "x-ready");
}

void scratch_fill(const struct keeper *keeper, const cJSON *prepared)
{
	put_cookie(keeper->scratch);
	put_etc(keeper->scratch, keeper->configuration);
	put_programs(keeper->scratch, prepared);
	put_services(keeper->scratch);
	put_text(keeper->scratch, "prepared.json", json_compact(prepared));
}
