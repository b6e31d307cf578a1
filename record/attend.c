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
#include "lib/confine.h"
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
	struct attendance attendance = { store, session_folder_record(store->folder), { 0 } };

	if (!attendance.record || record_has_ended(attendance.record))
		die(EXIT_REFUSED, "not-running", "%s has no open generation", store->path);
	attendance.log = action_log_open(store, json_integer(attendance.record, "generation", 0));
	if (attendance.log.descriptor < 0)
		die(EXIT_SYSTEM, "not-recorded", "cannot open the action log: %s", strerror(errno));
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

/* A tool that is still waiting for its turn when we fail is to end without a word of its own. */
static struct tool tool, understudy;

static void dismiss_tools(void)
{
	if (tool.signals < 0)
		tool_dismiss(&tool);
	tool_dismiss(&understudy);
}

/* Starts the tool and confines us. False if it has ended without a request, as on bad usage. */
static bool begin(const struct store *store, const struct command *command)
{
	tool = tool_start(*command, false);
	atexit(dismiss_tools);
	store_confine(store, CALLS_CHILD);
	return tool_listen(&tool);
}

static int pass_on_reply(bool printed)
{
	int status = tool_finish(&tool);

	if (printed)
		json_print(tool.reply);
	return status;
}

/* The tool shares the lock, so that the turn lasts as long as either of us does. */
static int share_turn(const struct store *store, struct command *command)
{
	int turn = store_open_lock(store, TURN_LOCK);

	command_pass(command, turn, TURN_DESCRIPTOR);
	return turn;
}

/* Waits for the command before this one, and clears up after it if it died. */
static struct attendance take_turn(const struct store *store, int turn, int64_t patience)
{
	if (!lock_by(turn, LOCK_EX, clock_now() + patience))
		die(EXIT_REFUSED, "busy",
		    "another command still had the session after %g s, so nothing was done",
		    (double)patience / 1000);
	struct attendance attendance = open_log(store);

	lock_log(&attendance);
	screenshots_recover(store, &attendance.log);
	action_log_close_abandoned(&attendance.log);
	store_unlock(store);
	return attendance;
}

/* For a tool that has stated its request. */
static int attempt(struct attendance *attendance, struct tool *sender)
{
	cJSON *turn = json_object(), *intent = NULL;
	const cJSON *held = json_set(turn, "held",
	    json_copy(session_folder_held(attendance->store->folder, attendance->log.generation)));

	tool_give_turn(sender, turn);
	if (tool_listen(sender)) {
		intent = record_intent(attendance, sender);
		tool_acknowledge(sender);
		tool_listen(sender);
	}
	int status = tool_finish(sender);
	const char *ending = !intent ? "refused" :
	    status && !sender->done  ? "failed-or-partial" :
				       "succeeded";

	keep_held(attendance, held, json_get(sender->done, "held"));
	if (!intent && status != EXIT_USAGE)
		intent = record_intent(attendance, sender);
	if (intent) {
		cJSON *outcome = log_outcome(intent, ending);

		add_ending(outcome, sender, status);
		append(attendance, outcome);
		json_merge(sender->reply, outcome, WORDS("attempt_id", "outcome"));
	}
	return status;
}

int attend_input(
    const struct store *store, struct command *command, int64_t patience, const char *const *undo)
{
	int turn = share_turn(store, command);
	struct command undoer = *command;

	undoer.words = undo;
	if (undo)
		understudy = tool_start(undoer, true);
	if (!begin(store, command))
		return pass_on_reply(true);
	struct attendance attendance = take_turn(store, turn, patience);
	int status = attempt(&attendance, &tool);

	/* A tool that fails releases what it pressed. One that was killed could not. */
	if (undo && tool.killed && tool.intent && !tool.done) {
		tool_cue(&understudy);
		if (tool_listen(&understudy))
			attempt(&attendance, &understudy);
	}
	json_print(tool.reply);
	return status;
}

/* Runs a tool that sends nothing, so one that states an intent is never acknowledged. */
static cJSON *observe(int *status)
{
	tool_give_turn(&tool, json_object());
	tool_listen(&tool);
	*status = tool_finish(&tool);
	/* Bad usage is the caller's slip, not an event in the session. */
	if (*status == EXIT_USAGE)
		return NULL;
	cJSON *entry = request_entry("observation", &tool, tool.reply);

	json_set_string(entry, "outcome", *status == EXIT_DONE ? "succeeded" : "refused");
	add_ending(entry, &tool, *status);
	return entry;
}

int attend_wait(const struct store *store, struct command *command, int64_t patience)
{
	int status;

	if (!begin(store, command))
		return pass_on_reply(true);
	if (store_take(store, OBSERVER_LOCK, LOCK_SH, clock_now() + patience) < 0)
		die(EXIT_REFUSED, "busy", "the session is taking too long to end");
	struct attendance attendance = open_log(store);
	cJSON *entry = observe(&status);

	if (entry)
		append(&attendance, entry);
	json_print(tool.reply);
	return status;
}

static void describe_stored(const struct store *store, const char *name, const cJSON *entry)
{
	const cJSON *stored = json_get(entry, "screenshot");

	json_set_string(tool.reply, "path",
	    json_true(stored, "stored") ? format("%s/%s.png", store->path, name) : NULL);
	json_merge(tool.reply, stored, WORDS("expires_at"));
	json_set_string(tool.reply, "sidecar", format("%s/%s.json", store->path, name));
}

/* The tool writes to memory, so that it never holds a file of the session directory. */
int attend_capture(const struct store *store, struct command *command, int64_t patience,
    const char *label, bool echo)
{
	int turn = share_turn(store, command), memory = memory_file("", 0), status;
	struct buffer picture = { 0 };
	struct stat file;

	require_plain_name("the label", label);
	if (fchmod(memory, 0600) < 0)
		die_system("cannot make a file in memory");
	command_pass(command, memory, ATTENDED_OUTPUT);
	if (!begin(store, command))
		return pass_on_reply(!echo);
	struct attendance attendance = take_turn(store, turn, patience);
	cJSON *entry = observe(&status);

	if (status != EXIT_DONE) {
		if (entry)
			append(&attendance, entry);
		if (!echo)
			json_print(tool.reply);
		return status;
	}
	if (lseek(memory, 0, SEEK_SET) < 0 || !read_bounded(memory, PNG_FILE_LIMIT, &picture))
		die_system("cannot read the picture");
	mode_t mode = screenshot_begin(store, attendance.record, &picture);

	if (!mode && fstat(memory, &file) == 0)
		mode = file.st_mode & 07777;
	lock_log(&attendance);
	describe_stored(store,
	    screenshot_commit(store, &attendance.log, attendance.record, label, entry), entry);
	store_unlock(store);
	/* A slow reader of our output must not hold the session up. */
	close(turn);
	json_set_string(tool.reply, "mode", format("%04o", mode));
	json_write(echo ? STDERR_FILENO : STDOUT_FILENO, tool.reply);
	if (echo && !write_all(STDOUT_FILENO, picture.data, picture.length))
		die_system("cannot print the picture");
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
