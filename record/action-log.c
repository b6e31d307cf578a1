#include "record/action-log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

void action_log_create(const struct store *store, int64_t generation)
{
	int folder = store_subfolder(store, SESSION_ACTIONS);
	int log = openat(folder, path_name(action_log_name(generation)),
	    O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (log < 0 || close(log) < 0 || fsync(folder) < 0)
		die_system("cannot make the action log in %s", store->path);
	close(folder);
}

struct action_log action_log_open(const struct store *store, int64_t generation)
{
	const char *name = action_log_name(generation);
	struct action_log log = { .generation = generation };

	log.descriptor = openat(store->folder, name, O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
	if (log.descriptor < 0 && errno == EACCES)
		log.descriptor = open_regular(store->folder, name);
	return log;
}

static struct stat status_of(const struct action_log *log)
{
	struct stat status;

	if (fstat(log->descriptor, &status) < 0)
		die_system("cannot read the action log");
	return status;
}

bool action_log_is_sealed(const struct action_log *log)
{
	return !(status_of(log).st_mode & S_IWUSR);
}

void action_log_seal(const struct action_log *log)
{
	if (fchmod(log->descriptor, 0400) < 0)
		die_system("cannot seal the action log");
}

static void read_at(const struct action_log *log, char *bytes, size_t length, off_t offset)
{
	errno = EIO;
	if (pread(log->descriptor, bytes, length, offset) != (ssize_t)length)
		die_system("cannot read the action log");
}

/* Where the line that holds the byte before end begins. */
static off_t line_start(const struct action_log *log, off_t end)
{
	char block[2048];

	while (end > 0) {
		size_t length = end < (off_t)sizeof(block) ? (size_t)end : sizeof(block);

		end -= (off_t)length;
		read_at(log, block, length, end);
		const char *newline = memrchr(block, '\n', length);

		if (newline)
			return end + (newline - block) + 1;
	}
	return 0;
}

/* Reads the whole line that ends at *end, without its newline, and moves *end to its start. */
static struct buffer line_before(const struct action_log *log, off_t *end)
{
	off_t start = line_start(log, *end - 1);
	struct buffer line = { .length = (size_t)(*end - 1 - start) };

	line.data = allocate(line.length + 1, 1);
	read_at(log, line.data, line.length, start);
	*end = start;
	return line;
}

void action_log_refresh(struct action_log *log)
{
	off_t size = status_of(log).st_size;

	/* No whole line is ever taken out. */
	if (size == log->size)
		return;
	off_t end = line_start(log, size);

	log->size = end;
	log->count = 0;
	log->head.text[0] = '\0';
	if (end > 0) {
		struct buffer line = line_before(log, &end);
		cJSON *entry = json_parse_object(line.data, line.length);

		log->count = json_integer(entry, "seq", -1);
		log->head = digest_bytes(line.data, line.length);
		cJSON_Delete(entry);
		free(line.data);
	}
	if (size == log->size || log->count < 0 || action_log_is_sealed(log))
		return;
	/* A line without its newline was never acknowledged, so nothing was done on its word. */
	cJSON *entry = log_entry("observation", "recover", NULL);

	json_set_integer(entry, "torn_bytes_dropped", size - log->size);
	if (ftruncate(log->descriptor, log->size) < 0)
		die_system("cannot drop the torn end of the action log");
	action_log_append(log, entry);
}

cJSON *action_log_position(const struct action_log *log)
{
	cJSON *position = json_object();

	json_set(position, "count", json_text(NULL));
	if (log->count >= 0)
		json_set_integer(position, "count", log->count);
	json_set_string(position, "head", *log->head.text ? log->head.text : NULL);
	return position;
}

void action_log_append(struct action_log *log, const cJSON *entry)
{
	if (action_log_is_sealed(log))
		die(EXIT_REFUSED, "not-running", "the session has ended and its log is closed");
	if (log->count < 0)
		die(EXIT_REFUSED, "damaged-record",
		    "the action log's last line is damaged; stop the session and start it again");
	cJSON *line = json_object();

	json_set_integer(line, "schema", RECORD_SCHEMA);
	json_set_integer(line, "generation", log->generation);
	json_set_integer(line, "seq", log->count + 1);
	json_set_string(line, "prev", *log->head.text ? log->head.text : NULL);
	json_set_string(line, "time", clock_utc().text);
	json_merge(line, entry, NULL);
	char *text = json_compact(line);
	size_t length = strlen(text);

	text[length] = '\n';
	if (!write_all(log->descriptor, text, length + 1) || fdatasync(log->descriptor) < 0) {
		const char *cause = strerror(errno);

		/* If this fails too, the next writer drops the torn line. */
		if (ftruncate(log->descriptor, log->size) < 0)
			warn("cannot take back a partly written line");
		die(EXIT_SYSTEM, "not-recorded", "cannot write the action log: %s", cause);
	}
	log->size += (off_t)length + 1;
	log->count++;
	log->head = digest_bytes(text, length);
	cJSON_Delete(line);
	free(text);
}

static cJSON *find_among_last(const struct action_log *log, const char *text, int64_t lines)
{
	cJSON *entry = NULL;

	for (off_t end = log->size; end > 0 && !entry && lines > 0; lines--) {
		struct buffer line = line_before(log, &end);

		if (strstr(line.data, text))
			entry = json_parse_object(line.data, line.length);
		free(line.data);
	}
	return entry;
}

cJSON *action_log_find(const struct action_log *log, const char *text)
{
	return find_among_last(log, text, INT64_MAX);
}

cJSON *log_entry(const char *phase, const char *action, const cJSON *target)
{
	cJSON *entry = json_object();

	json_set_string(entry, "phase", phase);
	json_set_string(entry, "action", action);
	json_set(entry, "target", json_copy(target));
	return entry;
}

cJSON *log_outcome(const cJSON *intent, const char *outcome)
{
	cJSON *entry =
	    log_entry("outcome", json_string(intent, "action"), json_get(intent, "target"));

	json_merge(entry, intent, WORDS("attempt_id", "by", "call_id"));
	json_set_string(entry, "outcome", outcome);
	return entry;
}

void action_log_close_abandoned(struct action_log *log, int64_t lines)
{
	/* Quotes inside a string are escaped, so nobody's text can pass for this key. */
	cJSON *last = find_among_last(log, "\"attempt_id\":", lines);

	if (!text_equal(json_string(last, "phase"), "intent"))
		return;
	cJSON *entry = log_outcome(last, "failed-or-partial");

	json_set_string(entry, "error", "interrupted");
	json_set_string(entry, "message", "the recorder ended before it knew the outcome");
	action_log_append(log, entry);
}

bool read_log_line(FILE *stream, struct buffer *line)
{
	char block[1024];
	size_t length = 0;
	int next = 0;

	line->length = 0;
	while (next != '\n' && line->length < LINE_LIMIT && (next = getc_unlocked(stream)) != EOF) {
		block[length++] = (char)next;
		if (length == sizeof(block)) {
			buffer_append(line, block, length);
			length = 0;
		}
	}
	if (ferror(stream))
		die_system("cannot read the action log");
	buffer_append(line, block, length);
	return line->length > 0;
}
