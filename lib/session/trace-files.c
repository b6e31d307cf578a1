#include "lib/session/trace-files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"

static char *file_name(int64_t generation, int64_t reel, const char *ending)
{
	char *folder = trace_folder_name(generation),
	     *name = reel ? format("%s/%04" PRId64 "%s", folder, reel, ending) :
			    format("%s/%s", folder, ending);

	release(folder);
	return name;
}

char *trace_folder_name(int64_t generation)
{
	char *own = generation_name(generation), *name = format(SESSION_TRACE "/%s", own);

	release(own);
	return name;
}

char *trace_index_name(int64_t generation)
{
	return file_name(generation, 0, "index.jsonl");
}

char *trace_reel_name(int64_t generation, int64_t reel)
{
	return file_name(generation, reel, ".reel");
}

char *trace_tombstone_name(int64_t generation, int64_t reel)
{
	return file_name(generation, reel, ".expired");
}

FILE *trace_index_open(int folder, int64_t generation)
{
	int index = open_regular(folder, trace_index_name(generation));

	return index < 0 ? NULL : fdopen(index, "r");
}

cJSON *trace_index_next(FILE *index)
{
	static char *text;
	static size_t room;
	cJSON *line = NULL;

	for (ssize_t length; !line && index && (length = getline(&text, &room, index)) > 0;)
		if (text[length - 1] == '\n')
			line = json_parse_object(text, (size_t)length);
	return line;
}

bool trace_line_is(const cJSON *line, const char *action)
{
	return text_equal(json_string(line, "action"), action);
}

/* Whoever trusts the digest can then walk the patches without running off the end. */
static bool patches_add_up(const cJSON *line, int64_t length)
{
	json_each (frame, json_get(line, "frames")) {
		json_each (patch, json_get(frame, "patches")) {
			int64_t size = json_integer(patch, "bytes", 0);

			if (size <= 0 || size > length)
				return false;
			length -= size;
		}
	}
	return length == 0;
}

enum batch_state trace_read_batch(
    int folder, int64_t generation, const cJSON *line, struct buffer *bytes)
{
	int64_t length = json_integer(line, "bytes", 0);

	if (json_true(line, "withheld"))
		return BATCH_WITHHELD;
	if (length <= 0 || length > PNG_FILE_LIMIT || !patches_add_up(line, length))
		return BATCH_CHANGED;
	char *name = trace_reel_name(generation, json_integer(line, "reel", 0));
	int reel = open_regular(folder, name);

	release(name);
	if (reel < 0)
		return BATCH_MISSING;
	bytes->data = reallocate(bytes->data, (size_t)length + 1, 1);
	bytes->capacity = (bytes->length = (size_t)length) + 1;
	bool whole =
	    pread(reel, bytes->data, bytes->length, json_integer(line, "offset", -1)) == length;

	close(reel);
	return whole &&
		text_equal(
		    digest_bytes(bytes->data, bytes->length).text, json_string(line, "sha256")) ?
	    BATCH_INTACT :
	    BATCH_CHANGED;
}
