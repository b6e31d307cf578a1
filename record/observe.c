/* Recording what sends no input: waits, captures and the caller's own events. */
#include "record/logging.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/options.h"
#include "lib/session/origin.h"
#include "record/controls.h"
#include "record/recording.h"
#include "record/screenshots.h"

static void begin_observing(void)
{
	recording_begin_look(TRACE_GLANCE, 0);
	tool_give_turn(&the_tool, json_object());
}

/* The tool sends nothing, so one that states an intent is never acknowledged. */
static cJSON *finish_observing(int *status)
{
	tool_listen(&the_tool);
	*status = tool_finish(&the_tool);
	/* Bad usage is the caller's slip, not an event in the session. */
	if (*status == EXIT_USAGE)
		return NULL;
	cJSON *entry = request_entry("observation", &the_tool, the_tool.reply);

	json_set_string(entry, "outcome", *status == EXIT_DONE ? "succeeded" : "refused");
	add_ending(entry, &the_tool, *status);
	add_frame(entry, "first_frame", recording_finish_look());
	add_frame(entry, "frame", recording_look(TRACE_GLANCE));
	return entry;
}

int log_wait(const struct store *store, struct command *command, int64_t patience)
{
	int status;

	if (!recording_begin(store, command, NULL))
		return pass_on_reply(true);
	if (store_take(store, OBSERVER_LOCK, LOCK_SH, clock_now() + patience) < 0)
		die(EXIT_REFUSED, "busy", "the session is taking too long to end");
	struct recording recording = recording_open(store);

	recording_refuse_if_taken_over(&recording);
	begin_observing();
	cJSON *entry = finish_observing(&status);

	/* One that was under way when the person began may have seen what they did. */
	recording_refuse_if_taken_over(&recording);
	if (entry)
		recording_append(&recording, entry);
	json_print(the_tool.reply);
	return status;
}

static void describe_stored(const struct store *store, const char *name, const cJSON *entry)
{
	const cJSON *stored = json_get(entry, "screenshot");

	json_set_string(the_tool.reply, "path",
	    json_true(stored, "stored") ? format("%s/%s.png", store->path, name) : NULL);
	json_merge(the_tool.reply, stored, WORDS("expires_at"));
	json_set_string(the_tool.reply, "sidecar", format("%s/%s.json", store->path, name));
}

/* The tool has ended, so the file can no longer change. */
static struct buffer map_picture(int memory)
{
	off_t size = lseek(memory, 0, SEEK_END);
	void *bytes = size > 0 && size <= PNG_FILE_LIMIT ?
	    mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED | MAP_POPULATE, memory, 0) :
	    MAP_FAILED;

	if (bytes == MAP_FAILED)
		die(EXIT_SYSTEM, "not-recorded",
		    "the tool's picture is empty, too large, or cannot be read");
	return (struct buffer){ bytes, (size_t)size, 0 };
}

/* The tool writes to memory, so that it never holds a file of the session directory. */
int log_capture(const struct store *store, struct command *command, int64_t patience,
    const char *label, bool echo)
{
	int turn = recording_share_turn(store, command), memory = recording_share_picture(command),
	    status;
	struct stat file;

	require_plain_name("the label", label);
	if (!recording_begin(store, command, NULL))
		return pass_on_reply(!echo);
	struct recording recording = recording_take_turn(store, turn, patience, false);

	recording_refuse_if_taken_over(&recording);
	begin_observing();
	struct pending pending = screenshot_prepare(store, recording.record);
	cJSON *entry = finish_observing(&status);

	if (status != EXIT_DONE) {
		screenshot_cancel(store, pending);
		if (entry)
			recording_append(&recording, entry);
		print_reply(!echo);
		return status;
	}
	entry = recording_discreet(&recording, entry);
	struct buffer picture = map_picture(memory);
	mode_t mode = fstat(pending.picture < 0 ? memory : pending.picture, &file) == 0 ?
	    file.st_mode & 07777 :
	    0;

	screenshot_begin(store, pending, &picture);
	recording_lock_log(&recording);
	describe_stored(store,
	    screenshot_commit(store, &recording.log, recording.record, label, entry, pending),
	    entry);
	store_unlock(store);
	/* A slow reader of our output must not hold the session up. */
	flock(turn, LOCK_UN);
	json_set_string(the_tool.reply, "mode", format("%04o", mode));
	json_write(echo ? STDERR_FILENO : STDOUT_FILENO, the_tool.reply);
	if (echo && !write_all(STDOUT_FILENO, picture.data, picture.length))
		die_system("cannot print the picture");
	munmap(picture.data, picture.length);
	return EXIT_DONE;
}

void log_event(
    const struct store *store, const char *action, const cJSON *facts, enum event_kind kind)
{
	struct recording recording = recording_open(store);
	cJSON *entry = log_entry("observation", action, NULL);

	json_merge(entry, facts,
	    WORDS("parameters", "result", "duration_ms", "outcome", "error", "message"));
	origin_describe(entry);
	add_frame(entry, "frame", recording_look(TRACE_LOOK));
	recording_lock_log(&recording);
	if (kind != EVENT_PLAIN)
		recording_refuse_if_taken_over(&recording);
	const cJSON *refusal = kind == EVENT_AS_INPUT ?
	    controls_refusal_of_program(recording.record,
		session_folder_controls(store->folder, recording.log.generation)) :
	    NULL;

	if (refusal)
		json_set_string(entry, "outcome", "refused");
	json_merge(entry, refusal, NULL);
	action_log_append(&recording.log, recording_discreet(&recording, entry));
	store_unlock(store);
	if (refusal)
		json_die(EXIT_REFUSED, refusal);
	json_print(action_log_position(&recording.log));
}
