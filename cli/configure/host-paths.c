/* Resolving the host's files that a session is to use. */
#include "cli/configure/configure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/configure/program-file.h"
#include "lib/base/die.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"
#include "lib/session/trees.h"

const char *path_from(const char *base, const char *path)
{
	if (text_starts_with(path, "~/") && getenv("HOME"))
		return format("%s%s", getenv("HOME"), path + 1);
	return *path == '/' || text_equal(base, ".") ? path : format("%s/%s", base, path);
}

const char *resolve_path(const char *what, const char *path)
{
	const char *real = realpath(path, NULL);

	if (!real)
		die(EXIT_USAGE, "bad-file", "cannot find %s %s: %s", what, path, strerror(errno));
	if (text_valid_length(real, strlen(real)) != strlen(real))
		die(EXIT_USAGE, "bad-file", "the path %s is not valid UTF-8", real);
	return real;
}

static const char *resolve_file(const char *what, const char *path)
{
	const char *real = resolve_path(what, path);
	struct stat status;

	if (stat(real, &status) < 0 || !S_ISREG(status.st_mode))
		die(EXIT_USAGE, "bad-file", "%s %s is not a regular file", what, path);
	if (access(real, R_OK) < 0)
		die(EXIT_USAGE, "bad-file", "cannot read %s %s: %s", what, path, strerror(errno));
	return real;
}

static bool is_folder(const char *path)
{
	struct stat status;

	return path && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static const char *resolve_put(const char *what, const char *path)
{
	if (!is_folder(path))
		return resolve_file(what, path);
	const char *real = resolve_path(what, path);

	refuse_if_revealing(real, state_root(true));
	return real;
}

struct list gather_paths(
    struct list paths, const char *base, const struct arguments *arguments, const char *option)
{
	for (size_t i = 0; i < paths.count; i++)
		paths.items[i] = path_from(base, paths.items[i]);
	list_extend(&paths, option_values(arguments, option).items);
	return paths;
}

static void take_input_flags(const cJSON *inputs, const struct arguments *arguments)
{
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];
		const char *path = use->value, *name = "archive";

		if (text_equal(use->name, "--input"))
			name = option_split("--input", use->value, &path);
		else if (!text_equal(use->name, "--archive"))
			continue;
		if (!json_get(inputs, name))
			die_usage("the profile has no input called \"%s\"", name);
		if (json_get(json_get(inputs, name), "from"))
			die_usage(
			    "the input \"%s\" comes out of another, and cannot be supplied", name);
		json_set_string(json_get(inputs, name), "given", path);
	}
}

/* By flag, by variable, or by the profile's path; or NULL. */
static const char *locate_input(const cJSON *input, const cJSON *inputs, const char *base)
{
	const char *variable = json_string(input, "variable"),
		   *beside = json_string(input, "beside");
	const char *from_environment = variable ? getenv(variable) : NULL;
	const char *neighbour =
	    beside ? locate_input(json_get(inputs, beside), inputs, base) : NULL;

	if (json_string(input, "given"))
		return json_string(input, "given");
	if (from_environment && *from_environment)
		return from_environment;
	return json_string(input, "path") ?
	    path_from(neighbour ? path_parent(neighbour) : base, json_string(input, "path")) :
	    NULL;
}

static char *describe_missing(const cJSON *input, const char *path)
{
	const char *variable = json_string(input, "variable"), *hint = json_string(input, "hint");

	return format("the input \"%s\" is %s%s; supply it with --input %s=FILE%s%s%s%s",
	    input->string, path ? "not at " : "missing", path ? path : "", input->string,
	    variable ? " or $" : "", variable ? variable : "", hint ? ". " : "", hint ? hint : "");
}

static bool is_archive(const cJSON *input, const cJSON *inputs)
{
	json_each (other, inputs)
		if (text_equal(json_string(other, "from"), input->string))
			return true;
	return false;
}

void configure_inputs(struct configuration *configuration, const struct arguments *arguments,
    const char *base, struct list *missing)
{
	const cJSON *inputs = configuration->inputs;

	take_input_flags(inputs, arguments);
	/* All are located as the profile wrote them, before any path is replaced. */
	const cJSON *written = json_copy(inputs);

	json_each (input, inputs) {
		const char *path = locate_input(json_get(written, input->string), written, base);

		cJSON_DeleteItemFromObjectCaseSensitive(input, "given");
		if (!json_get(input, "copy") && !is_archive(input, inputs))
			json_set_string(input, "copy", input->string);
		if (json_get(input, "from"))
			continue;
		if (path && access(path, F_OK) == 0)
			json_set_string(input, "path", resolve_file("the input", path));
		else if (missing)
			list_add(missing, describe_missing(input, path));
		else
			die(EXIT_USAGE, "bad-file", "%s", describe_missing(input, path));
	}
}

struct list staged_names(const struct configuration *configuration)
{
	struct list names = { 0 };

	json_each (input, configuration->inputs)
		LIST_ADD(&names, json_string(input, "copy"));
	const cJSON *copies[] = { configuration->put, configuration->preload,
		configuration->files };

	for (size_t i = 0; i < LENGTH(copies); i++)
		json_each (file, copies[i])
			list_add(&names, file->string);
	list_sort(&names);
	return names;
}

/* By the name that each will have: a link keeps its own. Two of one name both stay, to be refused.
 */
static cJSON *files_by_name(
    const char *what, struct list paths, const char *(*resolve)(const char *what, const char *path))
{
	cJSON *files = json_object();

	for (size_t i = 0; i < paths.count; i++) {
		const char *real = resolve(what, paths.items[i]);

		cJSON_AddItemToObject(files, path_own_name(paths.items[i]), json_text(real));
	}
	return files;
}

static struct list preload_paths(const struct configuration *configuration, const char *base)
{
	struct list paths = json_strings(configuration->preload);

	for (size_t i = 0; i < paths.count; i++) {
		/* The loader would split the name there. */
		if (strpbrk(path_name(paths.items[i]), ": "))
			die_usage(
			    "a module's name cannot hold a colon or a space: %s", paths.items[i]);
		paths.items[i] = strchr(paths.items[i], '/') ?
		    path_from(base, paths.items[i]) :
		    path_installed(format("lib/xwitness/%s", paths.items[i]));
	}
	return paths;
}

void configure_files(
    struct configuration *configuration, const struct arguments *arguments, const char *base)
{
	configuration->put = files_by_name("the file to put",
	    gather_paths(json_strings(configuration->put), base, arguments, "--put"), resolve_put);
	configuration->preload =
	    files_by_name("the module", preload_paths(configuration, base), resolve_file);
	struct list names = staged_names(configuration);
	/* A folder of that name is a way to give the guest its settings. */
	bool puts_home = is_folder(json_string(configuration->put, path_name(GUEST_HOME)));

	for (size_t i = 0; i < names.count; i++)
		if (text_equal(names.items[i], names.items[i + 1]) ||
		    (text_equal(names.items[i], path_name(GUEST_HOME)) && !puts_home))
			die_usage("two files would be called %s in the runtime folder; rename one",
			    names.items[i]);
}

static void refuse_if_contained(const char *given, const char *path)
{
	const char *system = program_container(path);

	if (system)
		die(EXIT_USAGE, "no-program",
		    "%s is a %s, which needs its own sandbox and the host's services, and so "
		    "cannot run in ours; install it from a .deb or an archive instead",
		    given, system);
}

/* Programs go by the name that they were run under, so a link is used wherever the guest has it. */
static bool guest_can_follow(const struct configuration *configuration, const char *link)
{
	struct list hops = program_hops(link), shown = configured_paths(configuration);

	list_add(&shown, "/etc/alternatives");
	for (size_t i = 0; i < hops.count; i++) {
		const char *folder = path_parent(hops.items[i]), *real = realpath(folder, NULL);

		for (const char *const *path = WORDS(hops.items[i],
			 format("%s/%s", real ? real : folder, path_name(hops.items[i])));
		     *path; path++)
			if (!in_system_tree(*path) && !path_within_any(*path, &shown))
				return false;
	}
	return true;
}

void configure_program(struct configuration *configuration, const char *base)
{
	const char *given = configuration->program.items[0], *path;
	const char *folder = path_parent(given);
	struct list staged = staged_names(configuration);

	if (strchr(given, '/') && (text_equal(folder, ".") || text_equal(folder, GUEST_RUNTIME)) &&
	    list_sorted_contains(&staged, path_name(given))) {
		configuration->program_path = format(GUEST_RUNTIME "/%s", path_name(given));
		return;
	}
	if (strchr(given, '/'))
		path = path_from(base, given);
	else if (!(path = path_search(given, format("%s:" GAMES_PATH, path_of_caller()))))
		die(EXIT_USAGE, "no-program", "the program \"%s\" is not on PATH; %s", given,
		    strchr(given, ' ') ? "give its arguments as separate words" :
					 "install it, or give its path");
	if (access(path, X_OK) < 0)
		die(EXIT_USAGE, "no-program", "cannot run %s: %s", path, strerror(errno));
	const char *real = resolve_file("the program", path);

	refuse_if_reserved(real);
	path = path_tidy(path_absolute(path));
	if (!text_equal(realpath(path, NULL), real) ||
	    text_valid_length(path, strlen(path)) != strlen(path))
		path = real;
	refuse_if_contained(given, path);
	share_program_folders(configuration, path);
	configuration->program_path = real;
	configuration->program_link = guest_can_follow(configuration, path) ? path : real;
}
