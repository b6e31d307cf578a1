/* From a configuration to the variables that the service scripts import. */
#include "launch/keeper/keeper.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/namespace-advice.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/helpers.h"
#include "lib/session/programs.h"
#include "lib/session/scratch.h"
#include "lib/session/trees.h"

static void add_limit(struct list *words, const char *option,
    const struct configuration *configuration, enum limit limit)
{
	if (configuration->limits[limit])
		LIST_ADD(words, option, format("%" PRId64, configuration->limits[limit]));
}

struct list guest_mounts(const struct configuration *configuration)
{
	struct list paths = configured_paths(configuration);
	const char *program = configuration->program_path;

	if (!in_system_tree(program) && !path_within(program, GUEST_RUNTIME) &&
	    !path_within_any(program, &paths))
		list_add(&paths, program);
	/* A folder before what is inside it, or it would hide that. */
	list_sort(&paths);
	return paths;
}

/* The sandbox's user may not be able to cross the folders above the real one. */
char *mount_source(size_t index)
{
	return format(SCRATCH "/mounts/%zu", index);
}

char *mounted_path(const struct configuration *configuration, const char *path)
{
	struct list paths = guest_mounts(configuration);

	for (size_t i = paths.count; i-- > 0;)
		if (path_within(path, paths.items[i]))
			return format("%s%s", mount_source(i), path + strlen(paths.items[i]));
	return NULL;
}

/* A list as netstrings, which importas splits back into words whatever they hold. */
static char *list_variable(const char *name, struct list words)
{
	struct buffer text = { 0 };

	buffer_append_string(&text, format("%s=", name));
	for (size_t i = 0; i < words.count; i++)
		buffer_append_string(
		    &text, format("%zu:%s,", strlen(words.items[i]), words.items[i]));
	return text.data;
}

static struct list server_options(const struct configuration *configuration)
{
	struct list words = { 0 };

	/* GLX doubles the server's start, and quadruples its memory. */
	LIST_ADD(&words, configuration->gl ? "+extension" : "-extension", "GLX");
	LIST_ADD(&words, configuration->shared_memory ? "+extension" : "-extension", "MIT-SHM");
	LIST_ADD(&words, "-dpi", format("%" PRId64, configuration->dpi));
	screens_add_options(&words, configuration);
	return words;
}

static struct list user_options(const struct configuration *configuration)
{
	struct list words = { 0 };

	if (configuration->user)
		LIST_ADD(&words, "--user", configuration->user);
	return words;
}

/* With MIT-SHM, the server and the guest have the session's own IPC namespace in common. */
static struct list server_sandbox_options(const struct configuration *configuration)
{
	struct list words = { 0 };

	if (server_stays_root(configuration))
		list_add(&words, "--keep-root");
	else
		words = user_options(configuration);
	if (configuration->shared_memory)
		list_add(&words, "--session-ipc");
	screens_add_mounts(&words, configuration);
	memos_add_options(&words, configuration);
	return words;
}

static struct list drop_root(const struct configuration *configuration)
{
	struct list words = { 0 };
	uid_t user;
	gid_t group;

	if (configuration->user) {
		require_owner("the user", configuration->user, &user, &group);
		LIST_ADD(&words, "s6-applyuidgid", "-u", format("%u", user), "-g",
		    format("%u", group), "-G", "");
	}
	return words;
}

static struct list network_setup(const struct configuration *configuration)
{
	const cJSON *network = configuration->network;
	const cJSON *tap = json_get(network, "tap"), *ethernet = json_get(network, "ethernet");
	struct list words = drop_root(configuration);

	if (!network)
		return (struct list){ 0 };
	LIST_ADD(&words, "netns-setup", "--report-fd", format("%d", FD_NETWORK_REPORT));
	if (tap)
		LIST_ADD(&words, "--tap", json_string(tap, "name"), json_string(tap, "address"));
	if (ethernet)
		LIST_ADD(&words, "--ethernet", json_string(ethernet, "name"),
		    json_string(ethernet, "address"));
	if (json_string(ethernet, "mac"))
		LIST_ADD(&words, "--mac", json_string(ethernet, "mac"));
	/* bwrap needs the first to build the sandbox, and then gives it up. */
	LIST_ADD(&words, "--keep", "cap_sys_admin");
	if (json_true(network, "net_admin"))
		LIST_ADD(&words, "--keep", "cap_net_admin");
	return words;
}

static struct list sandbox_options(const struct configuration *configuration)
{
	const cJSON *network = configuration->network;
	struct list paths = guest_mounts(configuration), words = { 0 };
	struct list writable = configuration->read_write;

	if (network)
		list_add(&words, "--in-network");
	else if (configuration->keep_root)
		list_add(&words, "--keep-root");
	else
		words = user_options(configuration);
	if (json_true(network, "net_admin"))
		list_add(&words, "--net-admin");
	if (json_get(network, "tap"))
		list_add(&words, "--tun");
	if (configuration->shared_memory)
		list_add(&words, "--session-ipc");
	if (configuration->home)
		LIST_ADD(&words, "--empty", configuration->home);
	if (configuration->a11y)
		LIST_ADD(&words, "--ro", SCRATCH_BUS "/socket", GUEST_BUS);
	for (size_t i = 0; i < paths.count; i++)
		LIST_ADD(&words, list_sorted_contains(&writable, paths.items[i]) ? "--rw" : "--ro",
		    mount_source(i), paths.items[i]);
	add_limit(&words, "--tmp-bytes", configuration, LIMIT_TMP);
	LIST_ADD(&words, "--chdir", configuration->directory);
	return words;
}

/* A lock file that the last generation left must not seem to name a live process. */
static int64_t pids_to_skip(const struct keeper *keeper)
{
	enum { BANDS = 4, BAND = 64 };

	if (keeper->configuration->from)
		return BANDS * BAND;
	return keeper->configuration->fresh ? 0 : (keeper->generation - 1) % BANDS * BAND;
}

static struct list guest_command(const struct keeper *keeper)
{
	const struct configuration *configuration = keeper->configuration;
	struct list words = { 0 }, modules = { 0 }, program = configuration->program;
	const char *link = configuration->program_link;
	const char *path = link ? link : configuration->program_path;

	if (configuration->umask != UNSET)
		LIST_ADD(&words, "--umask", format("%" PRId64, configuration->umask));
	LIST_ADD(&words, "--skip-pids", format("%" PRId64, pids_to_skip(keeper)));
	add_limit(&words, "--processes", configuration, LIMIT_PROCESSES);
	add_limit(&words, "--file-bytes", configuration, LIMIT_FILE);
	add_limit(&words, "--address-space-bytes", configuration, LIMIT_ADDRESS_SPACE);
	LIST_ADD(&words, "--mkdir", GUEST_HOME);
	json_each (module, configuration->preload)
		list_add(&modules, format(GUEST_RUNTIME "/%s", module->string));
	/* Through the loader and not LD_PRELOAD, so that the program's children are without them.
	 */
	if (modules.count)
		LIST_ADD(&words, "--", program_path_of("ld.so"), "--preload",
		    list_join(&modules, ":"), "--argv0", program.items[0], path);
	else
		LIST_ADD(&words, "--path", path, "--", program.items[0]);
	list_extend(&words, program.items + 1);
	return words;
}

static struct list time_options(const struct configuration *configuration)
{
	const cJSON *service = configuration->time_service;
	const cJSON *tap = json_get(configuration->network, "tap");
	/* Where the exchange is a gate, the keeper has the deadline, and can say more of a miss. */
	double timeout = configuration->foreground ?
	    (double)configuration->start_timeout_ms / 1000 :
	    LONGEST_SECONDS;
	struct list words = { 0 };

	if (json_string(service, "request_sha256"))
		LIST_ADD(&words, "--request-sha256", json_string(service, "request_sha256"));
	if (service)
		LIST_ADD(&words, "--timeout", format("%.3f", timeout), json_string(tap, "name"),
		    json_string(tap, "address"), json_string(service, "mac"));
	return words;
}

/* What the camera of a screenshot would be told. */
static struct list tracer_options(const struct configuration *configuration)
{
	struct list words = { 0 };

	add_kind_options(&words, configuration);
	json_each (place, configuration->sensitive)
		LIST_ADD(&words, "--sensitive", json_compact(place));
	if (configuration->a11y)
		list_extend(&words, helper_for_controls(configuration).items);
	return words;
}

struct list service_environment(const struct keeper *keeper)
{
	const struct configuration *configuration = keeper->configuration;
	struct list environment = { 0 }, await_a11y = { 0 };

	if (configuration->a11y)
		LIST_ADD(&await_a11y, "redirfd", "-r", "0", SCRATCH "/a11y-ready");
	LIST_ADD(&environment, JOINED_ENVIRONMENT,
	    list_variable("AS_USER", user_options(configuration)),
	    list_variable("AWAIT_A11Y", await_a11y),
	    list_variable("DROP_ROOT", drop_root(configuration)),
	    list_variable("X_SANDBOX_OPTIONS", server_sandbox_options(configuration)),
	    list_variable("X_OPTIONS", server_options(configuration)),
	    list_variable("NETWORK_SETUP", network_setup(configuration)),
	    list_variable("GUEST_OPTIONS", sandbox_options(configuration)),
	    list_variable("GUEST_COMMAND", guest_command(keeper)),
	    list_variable("TIME_OPTIONS", time_options(configuration)),
	    list_variable("TRACER_OPTIONS", tracer_options(configuration)),
	    format("GUEST_HOSTNAME=%s", configuration->hostname),
	    format("LOG_LIMIT=%" PRId64, configuration->limits[LIMIT_LOG]));
	list_add_if(&environment, in_container(), "container=yes");
	return environment;
}
