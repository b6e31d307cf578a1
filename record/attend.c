#include "record/attend.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/attended.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/options.h"
#include "record/screenshots.h"
#include "record/tool.h"

enum { TURN_DESCRIPTOR = 5 };

/* How the log names the target's parts, and how a tool's reply does. */
static const struct {
	const char *logged, *replied;
} target_fields[] = {
	{ "kind", "window_kind" },
	{ "id", "window_id" },
	{ "title", "window_title" },
	{ "geometry", "window_geometry" },
};

struct attendance {
	const struct store *store;
	cJSON *record;
	struct action_log log;
	int turn;
};

static void lock_log(struct attendance *attendance)
{
	store_lock(attendance->store, LOCK_EX);
	action_log_refresh(&attendance->log);
}

static void append(struct attendance *attendance, const cJSON *entry)
{
	lock_log(attendance);
	action_log_append(&attendance->log, entry);
	store_unlock(attendance->store);
}

static struct attendance open_log(const struct store *store)
{
	struct attendance attendance = { store, session_folder_record(store->folder), { 0 }, -1 };

	if (!attendance.record || record_has_ended(attendance.record))
		die(EXIT_REFUSED, "not-running", "%s has no open generation", store->path);
	attendance.log = action_log_open(store, json_integer(attendance.record, "generation", 0));
	if (attendance.log.descriptor < 0)
		die(EXIT_SYSTEM, "not-recorded", "cannot open the action log: %s", strerror(errno));
	return attendance;
}

/* Waits for the command before this one, and clears up after it if it died. */
static struct attendance take_turn(
    const struct store *store, struct command *command, int64_t patience)
{
	int turn = store_take(store, TURN_LOCK, LOCK_EX, clock_now() + patience);

	if (turn < 0)
		die(EXIT_REFUSED, "busy",
		    "another command still had the session after %g s, so nothing was done",
		    (double)patience / 1000);
	/* The tool shares the lock, so that the turn lasts as long as either of us does. */
	command_pass(command, turn, TURN_DESCRIPTOR);
	struct attendance attendance = open_log(store);

	attendance.turn = turn;
	lock_log(&attendance);
	screenshots_recover(store, &attendance.log);
	action_log_close_abandoned(&attendance.log);
	store_unlock(store);
	return attendance;
}

/* An entry for the tool's request. described is anything that may name its target. */
static cJSON *request_entry(const char *phase, const struct tool *tool, const cJSON *described)
{
	cJSON *target = json_get(described, target_fields[0].replied) ? json_object() : NULL;

	for (size_t i = 0; target && i < LENGTH(target_fields); i++)
		json_set(target, target_fields[i].logged,
		    json_copy(json_get(described, target_fields[i].replied)));
	cJSON *entry = log_entry(phase, json_string(tool->request, "action"), target);

	json_merge(entry, tool->request, WORDS("parameters"));
	return entry;
}

static void add_ending(cJSON *entry, const struct tool *tool, int status)
{
	json_set_integer(entry, "duration_ms", clock_now() - tool->started);
	if (status != EXIT_DONE) {
		json_merge(entry, tool->reply, WORDS("error", "message"));
		return;
	}
	cJSON *result = json_set(entry, "result", json_copy(tool->reply));

	for (size_t i = 0; i < LENGTH(target_fields); i++)
		cJSON_DeleteItemFromObjectCaseSensitive(result, target_fields[i].replied);
}

/* Bad usage is the caller's slip, not an event in the session. */
static bool worth_logging(const struct tool *tool, int status)
{
	return tool->request && status != EXIT_USAGE;
}

static cJSON *record_intent(struct attendance *attendance, const struct tool *tool)
{
	cJSON *intent = request_entry("intent", tool, tool->intent);

	lock_log(attendance);
	json_set_string(intent, "attempt_id",
	    format("%" PRId64 ".%" PRId64, attendance->log.generation, attendance->log.count + 1));
	action_log_append(&attendance->log, intent);
	store_unlock(attendance->store);
	return intent;
}

static void keep_held(const struct attendance *attendance, const cJSON *was, const cJSON *is)
{
	cJSON *kept = json_object();

	if (!cJSON_IsArray(is) || cJSON_Compare(was, is, true))
		return;
	json_set_integer(kept, "schema", RECORD_SCHEMA);
	json_set_integer(kept, "generation", attendance->log.generation);
	json_set(kept, "held", json_copy(is));
	const char *text = json_indented(kept);

	store_lock(attendance->store, LOCK_EX);
	/* If it is not kept, the next input takes them for strays, and releases them. */
	if (!replace_file(attendance->store->folder, SESSION_HELD, text, strlen(text), 0600))
		warn("cannot note which keys are held: %s", strerror(errno));
	store_unlock(attendance->store);
}

static int attempt(struct attendance *attendance, struct command command, struct tool *tool)
{
	cJSON *held = session_folder_held(attendance->store->folder, attendance->log.generation),
	      *intent = NULL;

	if (setenv(ATTENDED_HELD_VARIABLE, json_compact(held), true) < 0)
		die_system("cannot set " ATTENDED_HELD_VARIABLE);
	*tool = tool_start(&command);
	if (tool_listen(tool)) {
		intent = record_intent(attendance, tool);
		tool_acknowledge(tool);
		tool_listen(tool);
	}
	int status = tool_finish(tool);
	const char *ending = !intent ? "refused" :
	    status && !tool->done    ? "failed-or-partial" :
				       "succeeded";

	keep_held(attendance, held, json_get(tool->done, "held"));
	if (!intent && worth_logging(tool, status))
		intent = record_intent(attendance, tool);
	if (intent) {
		cJSON *outcome = log_outcome(intent, ending);

		add_ending(outcome, tool, status);
		append(attendance, outcome);
		json_merge(tool->reply, outcome, WORDS("attempt_id", "outcome"));
	}
	return status;
}

int attend_input(
    const struct store *store, struct command *command, int64_t patience, const char *const *undo)
{
	struct attendance attendance = take_turn(store, command, patience);
	struct tool tool, undoer;
	int status = attempt(&attendance, *command, &tool);

	/* A tool that fails releases what it pressed. One that was killed could not. */
	if (undo && tool.killed && tool.intent && !tool.done) {
		command->words = undo;
		attempt(&attendance, *command, &undoer);
	}
	json_print(tool.reply);
	return status;
}

/* Runs a tool that sends nothing, so one that states an intent is never acknowledged. */
static cJSON *observe(struct tool *tool, int *status)
{
	tool_listen(tool);
	*status = tool_finish(tool);
	if (!worth_logging(tool, *status))
		return NULL;
	cJSON *entry = request_entry("observation", tool, tool->reply);

	json_set_string(entry, "outcome", *status == EXIT_DONE ? "succeeded" : "refused");
	add_ending(entry, tool, *status);
	return entry;
}

int attend_wait(const struct store *store, struct command *command, int64_t patience)
{
	int status;

	if (store_take(store, OBSERVER_LOCK, LOCK_SH, clock_now() + patience) < 0)
		die(EXIT_REFUSED, "busy", "the session is taking too long to end");
	struct attendance attendance = open_log(store);
	struct tool tool = tool_start(command);
	cJSON *entry = observe(&tool, &status);

	if (entry)
		append(&attendance, entry);
	json_print(tool.reply);
	return status;
}

static void print_picture(int picture)
{
	struct buffer bytes = { 0 };

	if (lseek(picture, 0, SEEK_SET) < 0 || !read_bounded(picture, SIZE_MAX, &bytes) ||
	    !write_all(STDOUT_FILENO, bytes.data, bytes.length))
		die_system("cannot print the picture");
}

int attend_capture(const struct store *store, struct command *command, int64_t patience,
    const char *label, bool echo)
{
	require_plain_name("the label", label);
	struct attendance attendance = take_turn(store, command, patience);
	int picture = screenshot_begin(store, attendance.record), status;

	command_pass(command, picture, ATTENDED_OUTPUT);
	struct tool tool = tool_start(command);
	cJSON *entry = observe(&tool, &status);

	if (status != EXIT_DONE) {
		screenshot_abandon(store);
		if (entry)
			append(&attendance, entry);
		if (!echo)
			json_print(tool.reply);
		return status;
	}
	struct stat file;

	if (fdatasync(picture) < 0 || fstat(picture, &file) < 0)
		die_system("cannot write the picture");
	lock_log(&attendance);
	char *name = screenshot_commit(store, &attendance.log, attendance.record, label, entry);

	store_unlock(store);
	/* A slow reader of our output must not hold the session up. */
	close(attendance.turn);
	json_set_string(tool.reply, "path",
	    json_true(json_get(entry, "screenshot"), "stored") ?
		format("%s/%s.png", store->path, name) :
		NULL);
	json_set_string(tool.reply, "mode", format("%04o", file.st_mode & 07777));
	json_merge(tool.reply, json_get(entry, "screenshot"), WORDS("expires_at"));
	json_set_string(tool.reply, "sidecar", format("%s/%s.json", store->path, name));
	json_write(echo ? STDERR_FILENO : STDOUT_FILENO, tool.reply);
	if (echo)
		print_picture(picture);
	return EXIT_DONE;
}

void attend_event(const struct store *store, const char *action, const cJSON *facts)
{
	struct attendance attendance = open_log(store);
	cJSON *entry = log_entry("observation", action, NULL);

	json_merge(entry, facts,
	    WORDS("parameters", "outcome", "result", "error", "message", "duration_ms"));
	append(&attendance, entry);
	json_print(action_log_position(&attendance.log));
}
