#include "launch/keeper/keeper.h"

#include "launch/summary.h"
#include "launch/trees.h"
#include "lib/path.h"

struct list guest_mounts(const cJSON *configuration)
{
	struct list paths = json_strings(json_get(configuration, "read_only"));
	const char *program = json_string(configuration, "program_path");

	if (!in_system_tree(program) && !path_within(program, GUEST_RUNTIME))
		list_add(&paths, program);
	return paths;
}

/* The sandbox's user may not be able to cross the folders above the real one. */
char *mount_source(size_t index)
{
	return format(SCRATCH "/mounts/%zu", index);
}
