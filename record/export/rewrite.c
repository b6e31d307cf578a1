#include "record/export/rewrite.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/first-release.h"
#include "lib/session/screen-text.h"
#include "lib/session/trace-files.h"
#include "record/action-log.h"
#include "record/retention.h"

static void make_parents(int bag, const char *name)
{
	if (!strchr(name, '/'))
		return;
	make_parents(bag, path_parent(name));
	if (mkdirat(bag, path_parent(name), 0777) < 0 && errno != EEXIST)
		die_system("cannot write the bag");
}

const char *bag_put(int bag, const char *name, struct buffer contents)
{
	make_parents(bag, name);
	int file = openat(bag, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (file < 0 || !write_all(file, contents.data, contents.length) || close(file) < 0)
		die_system("cannot write %s in the bag", name);
	return copy_string(digest_bytes(contents.data, contents.length).text);
}

struct buffer json_as_file(const cJSON *value)
{
	char *text = json_indented(value);

	return (struct buffer){ text, strlen(text), 0 };
}

/* Frees contents. */
static const char *put(const struct rewriting *rewriting, const char *name, struct buffer contents)
{
	const char *digest = bag_put(rewriting->bag, format(BAG_PAYLOAD "/%s", name), contents);

	free(contents.data);
	return digest;
}

static struct buffer fetch(const struct rewriting *rewriting, const char *name)
{
	struct buffer contents = { 0 };

	if (!read_file(rewriting->from->folder, name, SIZE_MAX, &contents))
		die_system("cannot read %s", name);
	return contents;
}

/* Calls visit for each line of the log. */
static void walk_log(struct rewriting *rewriting, int64_t generation,
    void (*visit)(struct rewriting *, cJSON *, void *), void *context)
{
	FILE *stream =
	    fdopen(open_regular(rewriting->from->folder, action_log_name(generation)), "r");
	struct buffer line = { 0 };

	if (!stream)
		die_system("cannot read %s", action_log_name(generation));
	while (read_log_line(stream, &line)) {
		cJSON *entry = json_parse_object(line.data, line.length);

		if (!entry)
			die(EXIT_REFUSED, "damaged-record",
			    "the log changed while it was being exported");
		visit(rewriting, entry, context);
		cJSON_Delete(entry);
	}
	fclose(stream);
	free(line.data);
}

static void gather_from_entry(struct rewriting *rewriting, cJSON *entry, void *context)
{
	(void)context;
	scrub_gather(&rewriting->scrubber, json_get(json_get(entry, "parameters"), "images"));
	scrub_gather(&rewriting->scrubber, json_get(json_get(entry, "parameters"), "program"));
}

static void gather(struct rewriting *rewriting, int64_t generation)
{
	cJSON *record = store_load(rewriting->from, generation),
	      *provenance = json_get(record, "provenance");
	const struct configuration *configuration = configuration_of(record);

	for (size_t i = 0; i < configuration->read_only.count; i++)
		scrub_add_folder(&rewriting->scrubber, configuration->read_only.items[i]);
	for (size_t i = 0; i < configuration->read_write.count; i++)
		scrub_add_folder(&rewriting->scrubber, configuration->read_write.items[i]);
	scrub_gather(&rewriting->scrubber, json_get(provenance, "configuration"));
	scrub_gather(&rewriting->scrubber, json_get(provenance, "execution"));
	scrub_gather(&rewriting->scrubber, json_get(provenance, "host"));
	walk_log(rewriting, generation, gather_from_entry, NULL);
	cJSON_Delete(record);
}

static void clean(const struct rewriting *rewriting, cJSON *value)
{
	cJSON_DeleteItemFromObjectCaseSensitive(
	    json_get(json_get(value, "provenance"), "configuration"), "seal");
	record_bring_up_to_date(value);
	if (!rewriting->pixels)
		screen_text_withhold(value);
	scrub_json(&rewriting->scrubber, value);
}

/* BagIt and sha256sum would each spell these in a way of their own. */
static char *portable_name(const char *name)
{
	char *portable = copy_string(name);

	for (char *at = portable; (at = strpbrk(at, "%\\\r\n"));)
		*at = '_';
	return portable;
}

static void rewrite_picture(const struct rewriting *rewriting, cJSON *entry)
{
	cJSON *stored = json_get(entry, "screenshot");
	const char *old = format(SESSION_SCREENSHOTS "/%s", json_string(stored, "name")),
		   *new = portable_name(old);
	cJSON *sidecar = json_read_file(rewriting->from->folder, format("%s.json", old));
	bool present = faccessat(rewriting->from->folder, format("%s.png", old), F_OK, 0) == 0;

	if (!sidecar)
		die(EXIT_REFUSED, "damaged-record", "%s.json is not a sidecar", old);
	if (present && rewriting->pixels)
		put(rewriting, format("%s.png", new), fetch(rewriting, format("%s.png", old)));
	else if (present)
		json_set_bool(stored, "withheld", true);
	else if (faccessat(rewriting->from->folder, format("%s" TOMBSTONE, old), F_OK, 0) == 0)
		put(rewriting, format("%s" TOMBSTONE, new),
		    fetch(rewriting, format("%s" TOMBSTONE, old)));
	clean(rewriting, sidecar);
	json_set_string(sidecar, "file", format("%s.png", path_name(new)));
	json_set(json_get(sidecar, "log"), "head", json_copy(json_get(entry, "prev")));
	json_set_string(stored, "name", path_name(new));
	json_set_string(stored, "sidecar_sha256",
	    put(rewriting, format("%s.json", new), json_as_file(sidecar)));
	cJSON_Delete(sidecar);
}

struct new_log {
	struct buffer text;
	struct digest head;
};

static void rewrite_entry(struct rewriting *rewriting, cJSON *entry, void *context)
{
	struct new_log *log = context;

	clean(rewriting, entry);
	json_set_string(entry, "prev", log->text.length ? log->head.text : NULL);
	if (json_get(entry, "screenshot"))
		rewrite_picture(rewriting, entry);
	char *line = json_compact(entry);

	log->head = digest_bytes(line, strlen(line));
	buffer_append_string(&log->text, line);
	buffer_append_string(&log->text, "\n");
	free(line);
}

/* Without the pixels, their digests and even their places and sizes could give a text away. */
static void rewrite_batch(const struct rewriting *rewriting, int64_t generation, cJSON *line)
{
	int64_t reel = json_integer(line, "reel", 0);

	for (const char *const *name = WORDS(trace_tombstone_name(generation, reel),
		 rewriting->pixels ? trace_reel_name(generation, reel) : NULL);
	     json_integer(line, "offset", -1) == 0 && *name; name++)
		if (faccessat(rewriting->from->folder, *name, F_OK, 0) == 0)
			put(rewriting, *name, fetch(rewriting, *name));
	if (rewriting->pixels)
		return;
	for (const char *const *key = WORDS("frames", "offset", "bytes", "sha256"); *key; key++)
		cJSON_DeleteItemFromObjectCaseSensitive(line, *key);
	json_set_bool(line, "withheld", true);
}

static void rewrite_trace(struct rewriting *rewriting, int64_t generation, cJSON *sealed)
{
	FILE *index = trace_index_open(rewriting->from->folder, generation);
	struct new_log log = { 0 };

	if (!index)
		return;
	for (cJSON *line; (line = trace_index_next(index)); cJSON_Delete(line)) {
		if (trace_line_is(line, "frames"))
			rewrite_batch(rewriting, generation, line);
		rewrite_entry(rewriting, line, &log);
	}
	fclose(index);
	json_set_string(sealed, "head", log.text.length ? log.head.text : NULL);
	put(rewriting, trace_index_name(generation), log.text);
}

/* Returns the run record. previous is the digest of the one before it. */
static struct buffer rewrite_generation(
    struct rewriting *rewriting, int64_t generation, const char *previous)
{
	cJSON *record = store_load_whole(rewriting->from, generation);
	struct new_log log = { 0 };

	walk_log(rewriting, generation, rewrite_entry, &log);
	json_set_string(json_get(record, "log"), "head", log.text.length ? log.head.text : NULL);
	put(rewriting, action_log_name(generation), log.text);
	rewrite_trace(rewriting, generation, json_get(record, "trace"));
	json_each (file, json_get(record, "logs")) {
		const char *name = format("%s/%s", log_folder_name(generation), file->string);
		struct buffer text = fetch(rewriting, name),
			      scrubbed = scrub_text(
				  &rewriting->scrubber, buffer_string(&text), text.length);

		json_set_integer(file, "bytes", (int64_t)scrubbed.length);
		json_set_string(file, "sha256", put(rewriting, name, scrubbed));
		free(text.data);
	}
	clean(rewriting, record);
	if (previous)
		json_set_string(json_get(record, "previous"), "sha256", previous);
	return json_as_file(record);
}

void rewrite_session(struct rewriting *rewriting)
{
	int64_t newest = store_newest(rewriting->from);
	const char *previous = NULL;

	for (int64_t generation = 1; generation <= newest; generation++)
		gather(rewriting, generation);
	for (int64_t generation = 1; generation <= newest; generation++) {
		struct buffer record = rewrite_generation(rewriting, generation, previous);

		if (generation == newest)
			bag_put(rewriting->bag, BAG_PAYLOAD "/" SESSION_RECORD, record);
		previous = put(rewriting, run_record_name(generation), record);
	}
}
