#include "script/record/manuscript.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/command.h"
#include "script/words.h"

/* As in trace/scribe/scribe.h. */
#define PICTURE_WORD "PICTURE"

struct manuscript manuscript_plan(const char *path)
{
	const char *name = path_name(path), *dot = strrchr(name, '.');
	struct stat status;

	if (text_equal(path, "-") || !text_is_file_name(name))
		die_usage("--output must name a file, beside which its pictures go");
	if (lstat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size))
		die(EXIT_USAGE, "bad-file",
		    "%s is there already; choose another name, or remove it", path);
	if (access(path_parent(path), W_OK | X_OK) < 0)
		die(EXIT_USAGE, "bad-file", "cannot write %s: %s", path, strerror(errno));
	return (struct manuscript){ path,
		format("%s%.*s-pictures", *name == '-' ? "./" : "",
		    (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name),
		.file = -1 };
}

void manuscript_add(struct manuscript *manuscript, const char *const *words)
{
	const char *line = words_quote(words);

	if (!write_all(manuscript->file, format("%s\n", line), strlen(line) + 1))
		die_system("cannot write %s", manuscript->path);
	if (manuscript->lines++)
		warn("%" PRId64 ": %s", manuscript->lines, line);
}

/* A script's paths start from its folder, and the caller's from here. */
static const char *from_script(const struct manuscript *manuscript, const char *path)
{
	const char *folder = realpath(path_parent(manuscript->path), NULL),
		   *whole = path_tidy(path_absolute(path));

	if (*path == '/' || !folder)
		return path;
	if (text_equal(folder, realpath(".", NULL)))
		return path;
	return path_within(whole, folder) ? format(".%s", whole + strlen(folder)) : whole;
}

static const char *lasting_value(const struct manuscript *manuscript, const struct option_use *use)
{
	const char *path;

	if (text_equal(use->name, "--input")) {
		const char *name = option_split(use->name, use->value, &path);

		return format("%s=%s", name, from_script(manuscript, path));
	}
	if (command_option(VERB_START, AS_COMMAND, use->name)->form == HOST_PATH ||
	    (text_equal(use->name, "--profile") && access(use->value, F_OK) == 0))
		return from_script(manuscript, use->value);
	return use->value;
}

void manuscript_begin(struct manuscript *manuscript, const struct arguments *start)
{
	const char *const *program = start->operands.items;
	struct list words = { 0 };

	manuscript->file =
	    open(manuscript->path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
	if (manuscript->file < 0)
		die_system("cannot write %s", manuscript->path);
	list_add(&words, "start");
	for (const struct option_use *use = start->uses; use < start->uses + start->use_count;
	     use++)
		LIST_ADD(&words, use->name, use->value ? lasting_value(manuscript, use) : NULL);
	if (program) {
		bool is_hosts = strchr(program[0], '/') && access(program[0], X_OK) == 0;

		LIST_ADD(&words, "--", is_hosts ? from_script(manuscript, program[0]) : program[0]);
		list_extend(&words, program + 1);
	}
	manuscript_add(manuscript, words.items);
}

/* Under the first number that is free, so that an earlier script keeps its pictures. */
static const char *store_picture(struct manuscript *manuscript, const struct buffer *png)
{
	const char *folder = path_parent(manuscript->path), *name;
	int file, number = 0;

	path_make(format("%s/%s", folder, manuscript->pictures), 0777);
	do
		name = format("%s/%d.png", manuscript->pictures, ++number);
	while ((file = open(format("%s/%s", folder, name), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		    0666)) < 0 &&
	    errno == EEXIST);
	if (file < 0 || !write_all(file, png->data, png->length) || close(file) < 0)
		die_system("cannot write %s/%s", folder, name);
	manuscript->picture_count++;
	return name;
}

bool manuscript_permits(struct list words, const char *picture, bool *secret)
{
	if (!words.count ||
	    !text_is_among(words.items[0],
		WORDS("mouse", "key", "type", "fill", "check", "menu", "window", "wait", "expect")))
		return false;
	enum verb verb =
	    text_equal(words.items[0], "expect") ? VERB_EXPECT : verb_named(words.items[0]);
	struct arguments given = command_parse(verb, AS_SCRIPT, words.items + 1);
	const char *const *operands = given.operands.items;

	for (const struct option_use *use = given.uses; use < given.uses + given.use_count; use++)
		if (!(text_equal(use->name, "--image") && text_equal(use->value, picture)) &&
		    !text_is_among(use->name,
			WORDS("--role", "--name", "--within", "--nth", "--window-kind", "--title",
			    "--root", "--screen-number", "--button", "--count", "--hold",
			    "--secret", "--off", "--gone", "--stable-for", "--region", "--state",
			    "--not-state", "--value")))
			return false;
	*secret = option_given(&given, "--secret");
	return verb != VERB_EXPECT ||
	    (operands &&
		(text_equal(operands[0], "node") ||
		    (text_equal(operands[0], "image") && text_equal(operands[1], picture))));
}

void manuscript_take(struct manuscript *manuscript, struct list words, const struct buffer *png)
{
	const char *picture = png->length ? store_picture(manuscript, png) : NULL;
	bool secret = false;

	for (size_t i = 1; picture && i < words.count; i++)
		if (text_equal(words.items[i], PICTURE_WORD) &&
		    text_is_among(words.items[i - 1], WORDS("--image", "image")))
			words.items[i] = picture;
	if (!manuscript_permits(words, picture, &secret))
		die(EXIT_SYSTEM, "system",
		    "the recording produced a line that it is not allowed to write");
	manuscript->secrets += secret;
	manuscript_add(manuscript, words.items);
}
