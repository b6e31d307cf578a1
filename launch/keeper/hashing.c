/* Having stage-verify hash the programs that are about to run, while the rest of the start goes on.
 */
#include "launch/keeper/keeper.h"

#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/path.h"
#include "lib/session/programs.h"
#include "lib/session/scratch.h"
#include "lib/session/trees.h"

cJSON *manifest_add_file(cJSON *files, const char *role, const char *name, const char *path)
{
	cJSON *file = json_append(files, json_object());

	json_set_string(file, "role", role);
	json_set_string(file, "name", name);
	if (path)
		json_set_string(file, "path", path);
	return file;
}

/* The check goes through the same names that the services will run. */
static void add_programs(cJSON *manifest, const struct configuration *configuration)
{
	cJSON *on_demand = json_set(manifest, "on_demand", json_array());

	each_program (program, configuration) {
		const char *script = program_script(program);
		bool later = program_is_on_demand(program, configuration);
		cJSON *file = manifest_add_file(later ? on_demand : json_get(manifest, "files"),
		    script		 ? "script" :
			program->package ? "system" :
					   "tool",
		    script ? script : path_name(program->name), program_path(program));

		if (later)
			continue;
		json_set_string(file, "launch_path", program_launch_path(program));
		json_set_bool(file, "hash_once", true);
	}
}

static void add_guest_program(
    cJSON *files, const char *role, const char *program, const struct configuration *configuration)
{
	/* A program in the runtime is one of the copies. */
	if (path_within(program, GUEST_RUNTIME))
		return;
	cJSON *file = manifest_add_file(files, role, path_name(program), program);

	json_set_bool(file, "hash_once", true);
	if (!in_system_tree(program))
		json_set_string(file, "launch_path", mounted_path(configuration, program));
}

static void add_generated_settings(cJSON *files, const struct configuration *configuration)
{
	json_each (text, configuration->etc) {
		cJSON *file =
		    manifest_add_file(files, "generated", format("/etc/%s", text->string), NULL);

		json_set_string(file, "launch_path", format(SCRATCH "/etc/%s", text->string));
		json_set_string(file, "text", text->valuestring);
	}
}

void hashing_begin(struct keeper *keeper, const cpu_set_t *processors)
{
	const struct configuration *configuration = keeper->configuration;
	cJSON *manifest = keeper->programs = json_object(),
	      *files = json_set(manifest, "files", json_array());
	struct command command = { .words = WORDS(
				       path_installed(BIN_FOLDER "/stage-verify"), "prepare", "-"),
		.processors = processors };

	add_programs(manifest, configuration);
	add_guest_program(files, "guest", configuration->program_path, configuration);
	json_each (further, configuration->also)
		add_guest_program(files, "also", json_string(further, "path"), configuration);
	add_generated_settings(files, configuration);
	keeper->hashing = keeper_launch(keeper, &command, manifest);
}

bool hashing_finish(struct keeper *keeper, int64_t deadline)
{
	cJSON *all = keeper_collect(keeper, keeper->hashing, deadline);

	keeper->hashing.child.pid = 0;
	if (!all)
		return false;
	json_each (file, json_get(keeper->prepared, "files"))
		json_append(json_get(all, "files"), json_copy(file));
	keeper->prepared = all;
	return true;
}

struct helper hashing_check(const struct keeper *keeper, int *gate)
{
	struct command command = keeper_joined(keeper,
	    WORDS(SCRATCH_PROGRAMS "/stage-verify", "check", "--gate-fd", "3", "--into",
		SCRATCH "/runtime", "-"));
	int ends[2];

	make_pipe(ends);
	command_pass(&command, ends[0], 3);
	struct helper helper = keeper_launch(keeper, &command, keeper->prepared);

	close(ends[0]);
	*gate = ends[1];
	return helper;
}

static void add_system_paths(struct list *words, const cJSON *files)
{
	json_each (file, files)
		if (json_string(file, "path") && in_system_tree(json_string(file, "path")))
			list_add(words, json_string(file, "path"));
}

bool hashing_describe_host(struct keeper *keeper)
{
	struct list words = { 0 };

	if (!keeper->configuration->host_provenance)
		return true;
	list_add(&words, path_installed(LIBEXEC_FOLDER "/host-provenance"));
	add_system_paths(&words, json_get(keeper->programs, "files"));
	add_system_paths(&words, json_get(keeper->prepared, "files"));
	add_system_paths(&words, json_get(keeper->programs, "on_demand"));
	return keeper_note(keeper, "host",
	    keeper_run(keeper, &(struct command){ .words = words.items }, NULL, NO_DEADLINE));
}
