/* Telling stage-verify what is about to run, and readying the guest's runtime folder. */
#include "launch/keeper/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/programs.h"
#include "launch/records.h"
#include "launch/summary.h"
#include "launch/trees.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/path.h"
#include "lib/session-folder.h"

#define FRESH_RUNTIME ".fresh-runtime"

static cJSON *add_file(cJSON *files, const char *role, const char *name, const char *path)
{
	cJSON *file = json_append(files, json_object());

	json_set_string(file, "role", role);
	json_set_string(file, "name", name);
	if (path)
		json_set_string(file, "path", path);
	return file;
}

/* The rehash goes through the same names that the services will run. */
static void add_programs(cJSON *files)
{
	for (const char *const *own = own_programs; *own; own++)
		json_set_string(add_file(files, "tool", path_name(*own), path_installed(*own)),
		    "launch_path", format(SCRATCH_PROGRAMS "/%s", path_name(*own)));
	for (const struct system_program *program = system_programs; program->name; program++)
		json_set_string(
		    add_file(files, "system", program->name, system_program_path(program)),
		    "launch_path", format(SCRATCH_PROGRAMS "/%s", program->name));
	for (const char *const *script = service_scripts; *script; script++)
		json_set_string(add_file(files, "script", *script,
				    path_installed(format(LIBEXEC_FOLDER "/services/%s", *script))),
		    "launch_path", format(SCRATCH "/" LIBEXEC_FOLDER "/services/%s", *script));
}

static void add_guest_files(cJSON *files, const cJSON *configuration)
{
	const char *program = json_string(configuration, "program_path");

	/* A program in the runtime is one of the copies below. */
	if (!path_within(program, GUEST_RUNTIME)) {
		cJSON *file = add_file(files, "guest", path_name(program), program);

		if (!in_system_tree(program))
			json_set_string(file, "launch_path",
			    mount_source(guest_mounts(configuration).count - 1));
	}
	json_each (input, json_get(configuration, "inputs")) {
		cJSON *file = add_file(files, "input", input->string, json_string(input, "path"));

		json_merge(file, input, WORDS("copy", "mutable", "executable"));
		if (json_get(input, "sha256"))
			json_set_string(file, "pin", json_string(input, "sha256"));
	}
	json_each (path, json_get(configuration, "put"))
		json_set_string(
		    add_file(files, "put", path->string, path->valuestring), "copy", path->string);
	json_each (text, json_get(configuration, "files")) {
		cJSON *file = add_file(files, "generated", text->string, NULL);

		json_set_string(file, "copy", text->string);
		json_set_string(file, "text", text->valuestring);
	}
}

static void make_runtime(const char *path, const char *owner)
{
	uid_t user = (uid_t)-1;
	gid_t group = (gid_t)-1;

	if (owner)
		require_owner("the user", owner, &user, &group);
	/* An earlier guest may have locked itself out. It cannot have replaced the folder. */
	if ((mkdir(path, 0700) < 0 && errno != EEXIST) || chmod(path, 0700) < 0)
		die_system("cannot make %s", path);
	if (lchown(path, user, group) < 0)
		die_system("cannot give %s to user %s (see --user)", path, owner);
}

static cJSON *prepare(struct keeper *keeper, const char *into)
{
	const char *owner = json_string(keeper->configuration, "user");
	cJSON *manifest = json_object(), *files = json_set(manifest, "files", json_array());
	struct list words = { 0 };

	add_programs(files);
	add_guest_files(files, keeper->configuration);
	make_runtime(into, owner);
	LIST_ADD(&words, path_installed(BIN_FOLDER "/stage-verify"), "prepare", "--progress-fd",
	    "3", "--into", into, "-");
	if (owner)
		LIST_ADD(&words, "--owner", owner);
	const char *text = json_compact(manifest);
	int input = memory_file(text, strlen(text));
	struct command command = { .words = words.items };

	command_pass(&command, input, STDIN_FILENO);
	command_pass(&command, STDERR_FILENO, 3);
	/* It takes as long as the files are large. A stop interrupts it. */
	cJSON *prepared = keeper_run(keeper, &command, NO_DEADLINE);

	close(input);
	return prepared;
}

cJSON *keeper_stage(struct keeper *keeper)
{
	const char *runtime = format("%s/" SESSION_RUNTIME, keeper->path);
	const char *fresh = format("%s/" FRESH_RUNTIME, keeper->path);

	remove_tree(fresh);
	if (!json_true(keeper->configuration, "fresh"))
		return prepare(keeper, runtime);
	/* The old runtime goes only once there is a good one to take its place. */
	cJSON *prepared = prepare(keeper, fresh);

	if (prepared &&
	    renameat2(AT_FDCWD, fresh, AT_FDCWD, runtime,
		access(runtime, F_OK) == 0 ? RENAME_EXCHANGE : 0) < 0)
		die_system("cannot replace %s", runtime);
	remove_tree(fresh);
	return prepared;
}
