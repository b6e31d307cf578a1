#include "cli/configure/profile.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

cJSON *profile_parse(struct buffer *text, char **problem)
{
	struct json_error error;

	text_from_saved_file(text);
	cJSON *settings = json_parse(text->data, text->length, &error);

	if (!settings) {
		*problem = format("line %zu: %s", error.line, error.problem);
		return NULL;
	}
	struct mismatch mismatch = shape_check(&profile_shape, settings, "a profile");

	if (!mismatch.node)
		mismatch = profile_check_references(settings);
	if (!mismatch.node)
		return settings;
	*problem = format("line %zu: %s",
	    json_line_of(text->data, text->length, settings, mismatch.node), mismatch.problem);
	cJSON_Delete(settings);
	return NULL;
}

/* The length of a file's name without .json, in any letter case; 0 if it has no such ending. */
static size_t stem_length(const char *name)
{
	size_t length = strlen(name), ending = strlen(".json");

	return length > ending && strcasecmp(name + length - ending, ".json") == 0 ?
	    length - ending :
	    0;
}

static const char *find_by_name(const char *name)
{
	const char *folders[] = { path_of_user("XDG_CONFIG_HOME", ".config", "xwitness/profiles"),
		path_installed("share/xwitness/profiles") };
	struct list known = { 0 };

	for (size_t i = 0; i < LENGTH(folders); i++) {
		struct list files = { 0 };

		if (folders[i])
			list_folder(AT_FDCWD, format("%s/.", folders[i]), &files);
		for (size_t j = 0; j < files.count; j++) {
			const char *stem =
			    format("%.*s", (int)stem_length(files.items[j]), files.items[j]);

			if (*stem && strcasecmp(stem, name) == 0)
				return format("%s/%s", folders[i], files.items[j]);
			if (*stem)
				list_add(&known, stem);
		}
	}
	die(EXIT_USAGE, "bad-profile", "there is no profile \"%s\"; give a path, or one of: %s",
	    name, list_join(&known, ", "));
}

struct profile profile_load(const char *name)
{
	const char *path = strchr(name, '/') || stem_length(name) ? name : find_by_name(name);
	struct buffer text = read_input(path, PROFILE_LIMIT, path);
	const char *real = realpath(path, NULL);
	/* A pipe has no real path; its relative paths are then the caller's. */
	struct profile profile = { real ? real :
					  format("%s/%s", get_current_dir_name(), path_name(path)),
		digest_bytes(text.data, text.length), NULL };
	char *problem;

	if (!(profile.settings = profile_parse(&text, &problem)))
		die(EXIT_USAGE, "bad-profile", "%s, %s", path, problem);
	return profile;
}
