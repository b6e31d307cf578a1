/* The command line of a start, in a form that means the same later and elsewhere. */
#include "cli/configure/configure.h"

#include <string.h>

#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/trees.h"

static const char *absolute(const char *path)
{
	if (!text_is_file_name(path_name(path)))
		return path_tidy(path_absolute(path));
	return *path == '/' ?
	    path :
	    format("%s/%s", resolve_path("the folder", path_parent(path)), path_name(path));
}

static const char *lasting_value(const struct option_use *use)
{
	const char *path, *name;

	if (text_is_among(use->name, WORDS("--put", "--archive")))
		return absolute(use->value);
	if (text_is_among(use->name, WORDS("--ro", "--rw")))
		return resolve_path("the path", use->value);
	if (!text_equal(use->name, "--input"))
		return use->value;
	name = option_split(use->name, use->value, &path);
	return format("%s=%s", name, absolute(path));
}

void configure_asked(struct configuration *configuration, const struct arguments *arguments)
{
	cJSON *asked = configuration->asked = json_object(),
	      *options = json_set(asked, "options", json_array());
	const char *program = configuration->program_path;
	struct list words = { 0 };

	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (!text_is_among(use->name,
			WORDS("--session", "--notify-fd", "--profile", "--foreground", "--isolated",
			    "--share-caller", "--no-shared-memory", "--usual-trace", "--no-trace")))
			json_append(options,
			    json_text(use->value ? format("%s=%s", use->name, lasting_value(use)) :
						   use->name));
	}
	list_extend(&words, arguments->operands.items);
	if (words.count && strchr(words.items[0], '/') && !path_within(program, GUEST_RUNTIME))
		words.items[0] = absolute(words.items[0]);
	json_set_strings(asked, "program", &words);
}
