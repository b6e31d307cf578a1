#include "record/export/scrub.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define COMMON_TREES                                                                               \
	"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/dev", "/proc", "/gnu/store",          \
	    "/nix/store", "/session", "/tmp/xwitness"

void scrub_add_folder(struct scrubber *scrubber, const char *folder)
{
	struct list *folders = &scrubber->folders;

	if (!folder || *folder != '/' || text_is_among(folder, WORDS("/", "/tmp")) ||
	    text_starts_with(folder, HOST_FOLDER) ||
	    (folders->count && text_is_among(folder, folders->items)))
		return;
	for (const char *const *tree = WORDS(COMMON_TREES); *tree; tree++)
		if (path_within(folder, *tree))
			return;
	list_add(folders, copy_string(folder));
	for (size_t i = folders->count - 1; i > 0 && strlen(folders->items[i - 1]) < strlen(folder);
	     i--) {
		const char *longer = folders->items[i];

		folders->items[i] = folders->items[i - 1];
		folders->items[i - 1] = longer;
	}
}

/* A path may also follow an option's letters, or file:. Any other address is no path. */
static void gather_word(struct scrubber *scrubber, const char *word, bool after_file)
{
	if (*word == '-')
		word += 1 + strspn(word + 1, LETTERS);
	if (after_file && text_starts_with(word, "///"))
		word += 2;
	if (*word == '/' && word[1] != '/')
		scrub_add_folder(scrubber,
		    text_is_among(path_parent(word), WORDS("/", "/tmp")) ? word :
									   path_parent(word));
}

static void gather_words(struct scrubber *scrubber, const char *text, const char *separators)
{
	const char *before = "";

	for (char *rest = copy_string(text), *word; (word = strsep(&rest, separators));
	     before = word)
		gather_word(scrubber, word, text_equal(before, "file"));
}

void scrub_gather(struct scrubber *scrubber, const cJSON *value)
{
	json_each (item, value)
		scrub_gather(scrubber, item);
	if (!cJSON_IsString(value))
		return;
	/* As one path, which may have spaces; and as a command, which may hold several. */
	gather_words(scrubber, value->valuestring, "=:\n");
	if (*value->valuestring != '/')
		gather_words(scrubber, value->valuestring, "=:\n \t;,'\"()<>|&");
}

static bool continues_name(char character)
{
	return isalnum((unsigned char)character) || character == '-' || character == '_' ||
	    (character & 0x80);
}

/* The place in the list of the folder that begins here; or the list's length. */
static size_t folder_at(const struct scrubber *scrubber, const char *text, size_t left)
{
	size_t i = 0;

	for (; i < scrubber->folders.count; i++) {
		size_t length = strlen(scrubber->folders.items[i]);

		if (length <= left && memcmp(text, scrubber->folders.items[i], length) == 0 &&
		    (length == left || !continues_name(text[length])))
			break;
	}
	return i;
}

struct buffer scrub_text(const struct scrubber *scrubber, const char *text, size_t length)
{
	struct buffer out = { 0 };
	size_t copied = 0;

	for (size_t at = 0; at < length; at++) {
		size_t found = text[at] == '/' ? folder_at(scrubber, text + at, length - at) :
						 scrubber->folders.count;

		/* /root is not in /usr/root; but a path of two parts is the host's wherever it
		 * stands. */
		if (found == scrubber->folders.count ||
		    (at && continues_name(text[at - 1]) &&
			!strchr(scrubber->folders.items[found] + 1, '/')))
			continue;
		buffer_append(&out, text + copied, at - copied);
		buffer_append_string(&out, format(HOST_FOLDER "%zu", found + 1));
		copied = at + strlen(scrubber->folders.items[found]);
		at = copied - 1;
	}
	buffer_append(&out, text + copied, length - copied);
	return out;
}

static void replace(const struct scrubber *scrubber, char **text)
{
	char *old = *text;

	if (!old || !strchr(old, '/'))
		return;
	*text = scrub_text(scrubber, old, strlen(old)).data;
	free(old);
}

void scrub_json(const struct scrubber *scrubber, cJSON *value)
{
	replace(scrubber, &value->string);
	replace(scrubber, &value->valuestring);
	json_each (item, value)
		scrub_json(scrubber, item);
}
