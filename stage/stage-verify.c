/* stage-verify: make private copies against their pins, and rehash what is about to run. */
#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/text.h"
#include "lib/base/user.h"
#include "lib/session/records.h"
#include "stage/stage.h"

static const struct syntax syntax = {
	"stage-verify prepare [--into DIR] [--owner UID:GID] [--base "
	"DIR] [--set-aside DIR] [--progress-fd N] MANIFEST [SANDBOX...]\n"
	"       stage-verify check [--into DIR] [--gate-fd N] PREPARED\n"
	"       stage-verify review [--into DIR] PREPARED",
	"gate-fd= into= owner= base= set-aside= progress-fd=", .command_at = 3
};

static void check_entry(const cJSON *file, bool preparing, const struct destination *destination)
{
	const char *name = json_string(file, "name"), *copy = json_string(file, "copy");
	const char *text = json_string(file, "text"), *path = json_string(file, "path");

	if (!name)
		die_usage("every file in the manifest needs a \"name\"");
	if (json_get(file, "pin") && !json_string(file, "pin"))
		die_usage("the \"pin\" of %s must be a string", name);
	if (json_get(file, "launch_path") && !json_string(file, "launch_path"))
		die_usage("the \"launch_path\" of %s must be a string", name);
	if (copy && (!text_is_file_name(copy) || text_equal(copy, REPLACEMENT_NAME)))
		die_usage("%s cannot be copied as \"%s\": that is not a file name", name, copy);
	if (json_true(file, "folder") &&
	    (!path || json_get(file, "pin") || json_get(file, "mutable")))
		die_usage("the folder %s needs a \"path\", and cannot be pinned or mutable", name);
	if (!path && !json_get(file, "from") &&
	    !((copy || json_get(file, "launch_path")) && (text || !preparing)))
		die_usage("%s needs a \"path\", a \"from\", or a \"text\" and a \"copy\"", name);
	if (json_true(file, "hash_once") &&
	    (!path || copy || json_get(file, "pin") || json_get(file, "from") ||
		json_true(file, "folder") || json_true(file, "staging_only")))
		die_usage("%s cannot have \"hash_once\": that is for a plain \"path\"", name);
	if (!preparing && !json_string(file, "sha256"))
		die_usage("%s has no \"sha256\"; check reads what prepare printed", name);
	if (!preparing && copy && destination->folder < 0)
		die_usage("%s is a copy, so --into is needed", name);
}

static struct destination open_destination(const struct arguments *arguments)
{
	struct destination destination = { option_value(arguments, "--into", NULL), -1, (uid_t)-1,
		(gid_t)-1, option_value(arguments, "--base", NULL), arguments->operands.items + 2,
		option_value(arguments, "--set-aside", NULL) };
	const char *owner = option_value(arguments, "--owner", NULL);

	if (owner)
		require_owner("--owner", owner, &destination.user, &destination.group);
	if (destination.path && (destination.folder = open_folder(AT_FDCWD, destination.path)) < 0)
		die_system("cannot open %s", destination.path);
	return destination;
}

/* All are opened first, with whatever rights that takes, and read with none. */
static int *room_for_descriptors(const cJSON *files, size_t each)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
	return allocate(each * (size_t)cJSON_GetArraySize(files), sizeof(int));
}

/* What is in a folder cannot be opened beforehand, so that takes its owner's rights. */
static void confine_for_check(const cJSON *files, const struct destination *destination)
{
	bool walks = false;
	struct stat status;

	json_each (file, files)
		walks |= json_true(file, "folder") && json_string(file, "copy");
	if (!walks) {
		confine(&(struct confinement){ 0 });
		return;
	}
	if (fstat(destination->folder, &status) == 0 && status.st_uid != geteuid())
		become_user_for_files(format("%u:%u", status.st_uid, status.st_gid));
	confine(&(struct confinement){ CALLS_READ | CALLS_LINKS, .folder = destination->folder });
}

static void check(const cJSON *files, const struct destination *destination, const char *gate)
{
	int *opened = room_for_descriptors(files, 1), *next = opened;

	if (gate && read(require_int("--gate-fd", gate, 3, INT_MAX), &(char){ 0 }, 1) < 0)
		die_system("cannot read descriptor %s", gate);
	json_each (file, files)
		*next++ = stage_open_prepared(file, destination);
	confine_for_check(files, destination);
	json_each (file, files) {
		if (json_true(file, "folder"))
			stage_check_folder(file, destination);
		stage_check(file, *opened++);
	}
}

static int open_if_mutable(const cJSON *file, int folder, const char *key)
{
	return json_true(file, "mutable") && json_string(file, key) ?
	    open_regular(folder, json_string(file, key)) :
	    -1;
}

static int review(const cJSON *files, const struct destination *destination)
{
	int *opened = room_for_descriptors(files, 2), *next = opened;
	cJSON *reviews = json_object();

	json_each (file, files) {
		*next++ = open_if_mutable(file, destination->folder, "copy");
		*next++ = open_if_mutable(file, AT_FDCWD, "path");
	}
	confine(&(struct confinement){ 0 });
	json_each (file, files) {
		if (json_true(file, "mutable"))
			json_set(reviews, json_string(file, "name"),
			    stage_review(file, opened[0], opened[1]));
		opened += 2;
	}
	json_print(reviews);
	return EXIT_DONE;
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 2, SIZE_MAX);
	const char *verb = arguments.operands.items[0];
	bool preparing = text_equal(verb, "prepare");

	if (!preparing && !text_equal(verb, "check") && !text_equal(verb, "review"))
		options_refuse_verb(verb, WORDS("prepare", "check", "review"), syntax.usage);
	cJSON *manifest = json_read_input(arguments.operands.items[1], "the manifest");
	const cJSON *files = json_get(manifest, "files");
	struct destination destination = open_destination(&arguments);

	if (!cJSON_IsArray(files))
		die_usage("the manifest needs a list called \"files\"");
	stage_show_progress_on(require_int(
	    "--progress-fd", option_value(&arguments, "--progress-fd", "2"), 0, INT_MAX));
	json_each (file, files)
		check_entry(file, preparing, &destination);
	if (text_equal(verb, "review"))
		return review(files, &destination);
	/* A start that was interrupted may have left half a folder under this name. */
	if (preparing && destination.path)
		remove_tree(format("%s/" REPLACEMENT_NAME, destination.path));
	json_each (file, preparing ? files : NULL)
		(json_true(file, "folder") ? stage_prepare_folder : stage_prepare)(
		    file, &destination);
	if (!preparing)
		check(files, &destination, option_value(&arguments, "--gate-fd", NULL));
	json_set_string(manifest, preparing ? "prepared_at" : "checked_at", clock_utc().text);
	json_print(manifest);
	return EXIT_DONE;
}
