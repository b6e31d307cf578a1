#include "record/export/scrub.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/text.h"

#define COMMON_TREES                                                                               \
	"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/dev", "/proc", "/gnu/store",          \
	    "/nix/store", "/session", "/tmp/xwitness"

void scrub_add_folder(struct scrubber *scrubber, const char *folder)
{
	struct list *folders = &scrubber->folders;

	if (!folder || *folder != '/' || text_is_among(folder, WORDS("/", "/tmp")) ||
	    text_starts_with(folder, "/host-") ||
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

void scrub_gather(struct scrubber *scrubber, const cJSON *value)
{
	json_each (item, value)
		scrub_gather(scrubber, item);
	for (char *rest = cJSON_IsString(value) ? copy_string(value->valuestring) : NULL, *part;
	     (part = strsep(&rest, "=:\n"));)
		if (*part == '/' && part[1] != '/')
			scrub_add_folder(scrubber,
			    text_is_among(path_parent(part), WORDS("/", "/tmp")) ?
				part :
				path_parent(part));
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
		buffer_append_string(&out, format("/host-%zu", found + 1));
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
