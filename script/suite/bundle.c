/* What a script needs on another host. Paths are kept whole, so that those with .. in them still
 * work. */
#include "script/suite/suite.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "script/script.h"
#include "script/words.h"

#define FOLDER_OPTIONS "--ro", "--rw"

/* Without links resolved, since the script will use the name as it is. */
static char *tidy(const char *base, const char *relative)
{
	char *path = copy_string(base);

	for (char *rest = copy_string(relative), *part; (part = strsep(&rest, "/"));)
		if (*part && !text_equal(part, "."))
			path = text_equal(part, "..") ?
			    path_parent(path) :
			    format("%s/%s", text_equal(path, "/") ? "" : path, part);
	return path;
}

static bool add_if_there(struct list *files, const char *base, const char *word, bool folders)
{
	struct stat status;

	if (!*word || *word == '/' || strlen(word) > 4096 || stat(tidy(base, word), &status) < 0 ||
	    !(S_ISREG(status.st_mode) || (folders && S_ISDIR(status.st_mode))))
		return false;
	list_add(files, tidy(base, word) + 1);
	return true;
}

static void add_from_profile(struct list *files, const char *base, const cJSON *value, bool folders)
{
	if (cJSON_IsString(value))
		add_if_there(files, base, value->valuestring, folders);
	json_each (item, value)
		add_from_profile(files, base, item,
		    folders || text_is_among(item->string, WORDS("read_only", "read_write")));
}

/* As a whole; after the = of --input; before the @ of --anchor. */
static void add_word(struct list *files, const char *base, const char *option, const char *word)
{
	if (text_equal(option, "--input") && strchr(word, '='))
		word = strchr(word, '=') + 1;
	if (text_equal(option, "--anchor") && strchr(word, '@'))
		word = format("%.*s", (int)(strrchr(word, '@') - word), word);
	if (!add_if_there(files, base, word, text_is_among(option, WORDS(FOLDER_OPTIONS))) ||
	    !text_equal(option, "--profile"))
		return;
	struct buffer text = read_input(tidy(base, word), SCRIPT_LIMIT, word);

	text_from_saved_file(&text);
	add_from_profile(
	    files, path_parent(tidy(base, word)), json_parse_object(text.data, text.length), false);
}

static void add_command(struct list *files, const char *base, struct list words)
{
	const char *const *verb = words.items;

	while (verb[1] && (strcasecmp(*verb, "xwitness") == 0 || strcasecmp(*verb, "try") == 0))
		verb++;
	bool is_text = strcasecmp(*verb, "type") == 0 || strcasecmp(*verb, "key") == 0;

	for (size_t i = 1; words.items[i]; i++) {
		const char *word = words.items[i], *option = words.items[i - 1], *value;

		if (text_starts_with(word, "--") && strchr(word, '=')) {
			option = option_split("an option", word, &value);
			word = value;
		}
		/* What is typed is not a file, whatever it looks like. */
		if (!is_text || text_is_among(option, WORDS("--file", "--anchor", "--if-frame")))
			add_word(files, base, option, word);
	}
}

/* Without their first slash. */
static struct list list_files(const char *script)
{
	const char *base = realpath(path_parent(script), NULL);
	struct buffer text =
	    read_input(text_equal(script, "-") ? "./-" : script, SCRIPT_LIMIT, script);
	struct list files = { 0 };

	if (!base)
		die_system("cannot find the folder of %s", script);
	list_add(&files, tidy(base, path_name(script)) + 1);
	text_from_saved_file(&text);
	/* A script that is wrong is told so where it is played. */
	for (struct reader reader = { buffer_string(&text), 1 }; *reader.at;) {
		struct list words = { 0 };

		if (!words_read(&reader, &words) && words.count)
			add_command(&files, base, words);
	}
	return files;
}

const char *bundle_digest(const char *script)
{
	struct list files = list_files(script);
	struct sha256 *hash = sha256_begin();

	for (size_t i = 0; i < files.count; i++) {
		const char *real = realpath(format("/%s", files.items[i]), NULL);
		struct digest digest;

		if (real && digest_file(AT_FDCWD, real, &digest, &(int64_t){ 0 }))
			sha256_add(hash, digest.text, DIGEST_DIGITS);
	}
	return copy_string(digest_finish(hash).text);
}

void bundle_make(const char *script, const char *path)
{
	struct list files = list_files(script);
	struct buffer names = { 0 };

	for (size_t i = 0; i < files.count; i++)
		buffer_append(&names, files.items[i], strlen(files.items[i]) + 1);
	struct command command = { .words = WORDS("tar", "--create", "--force-local", "--file",
				       path, "--directory=/", "--dereference", "--hard-dereference",
				       "--exclude-tag-all=" SUITE_MARKER, "--warning=no-cachedir",
				       "--null", "--files-from=-") };
	int input = memory_file(names.data, names.length);

	command_pass(&command, input, STDIN_FILENO);
	if (process_wait(process_start(&command)) != 0)
		die(EXIT_USAGE, "bad-file", "cannot gather the files of %s", script);
	close(input);
}

const char *bundle_open(const char *path, const char *folder)
{
	struct command command = { .words = WORDS("tar", "--extract", "--verbose",
				       "--quoting-style=literal", "--no-same-owner",
				       "--force-local", "--file", path, "--directory", folder) };
	struct buffer names = { 0 };

	if (process_capture(&command, &names) != 0 || !names.length)
		die(EXIT_SYSTEM, "bad-archive", "cannot unpack %s", path);
	return format("%s/%.*s", folder, (int)strcspn(names.data, "\n"), names.data);
}
