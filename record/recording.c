#include "record/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/origin.h"
#include "lib/session/recorder.h"
#include "lib/session/screen-text.h"
#include "record/logging.h"
#include "record/screenshots.h"

/* How far a capture looks back for an open intent. Each would otherwise read all earlier ones. */
enum { RECENT_LINES = 16 };

/* How the log names the target's parts, and how a tool's reply does. */
static const struct {
	const char *logged, *replied;
} target_fields[] = {
	{ "kind", "window_kind" },
	{ "id", "window_id" },
	{ "title", "window_title" },
	{ "geometry", "window_geometry" },
};

void recording_lock_log(struct recording *recording)
{
	store_lock(recording->store, LOCK_EX);
	action_log_refresh(&recording->log);
}

cJSON *recording_discreet(const struct recording *recording, const cJSON *entry)
{
	cJSON *copy = json_copy(entry);

	screen_text_protect(recording->store->folder, recording->record, copy);
	return copy;
}

void recording_append(struct recording *recording, const cJSON *entry)
{
	recording_lock_log(recording);
	action_log_append(&recording->log, recording_discreet(recording, entry));
	store_unlock(recording->store);
}

/* The run record, as it was before we had the turn. It is only ever replaced, never written in. */
static struct {
	int file;
	cJSON *record;
} early;

static cJSON *current_record(const struct store *store)
{
	struct stat then, now;
	bool unchanged = json_integer(early.record, "schema", 0) == RECORD_SCHEMA &&
	    fstat(early.file, &then) == 0 && fstatat(store->folder, SESSION_RECORD, &now, 0) == 0 &&
	    then.st_ino == now.st_ino;

	return unchanged ? early.record : session_folder_record(store->folder);
}

struct recording recording_open(const struct store *store)
{
	struct recording recording = { store, current_record(store), { 0 }, -1 };

	if (!recording.record || record_has_ended(recording.record))
		die(EXIT_REFUSED, "not-running", "%s has no open generation", store->path);
	recording.log = action_log_open(store, json_integer(recording.record, "generation", 0));
	if (recording.log.descriptor < 0)
		die(EXIT_SYSTEM, "not-recorded", "cannot open the action log: %s", strerror(errno));
	return recording;
}

void recording_refuse_if_taken_over(const struct recording *recording)
{
	const cJSON *refusal = controls_takeover_refusal(
	    session_folder_controls(recording->store->folder, recording->log.generation));

	if (refusal)
		json_die(EXIT_REFUSED, refusal);
}

cJSON *request_entry(const char *phase, const struct tool *tool, const cJSON *described)
{
	cJSON *target = json_get(described, target_fields[0].replied) ? json_object() : NULL;

	for (size_t i = 0; target && i < LENGTH(target_fields); i++)
		json_set(target, target_fields[i].logged,
		    json_copy(json_get(described, target_fields[i].replied)));
	cJSON *entry = log_entry(phase, json_string(tool->request, "action"), target);

	json_merge(entry, tool->request, WORDS("parameters"));
	origin_describe(entry);
	return entry;
}

void add_ending(cJSON *entry, const struct tool *tool, int status)
{
	json_set_integer(entry, "duration_ms", clock_now() - tool->started);
	if (status != EXIT_DONE) {
		json_merge(entry, tool->reply, WORDS("error"));
		json_set_string(entry, "message", error_summary(tool->reply));
		return;
	}
	cJSON *result = json_set(entry, "result", json_copy(tool->reply));

	/* A line of a file is its content, and only its digest belongs in a record. */
	if (text_equal(json_string(result, "condition"), "file"))
		cJSON_DeleteItemFromObjectCaseSensitive(result, "line");
	for (size_t i = 0; i < LENGTH(target_fields); i++)
		cJSON_DeleteItemFromObjectCaseSensitive(result, target_fields[i].replied);
}

/* A tool that is still waiting for its turn when we fail is to end without a word of its own. */
struct tool the_tool, the_undoer;

static struct launched adopted;

/* What a resident recorder keeps from one command to the next. */
static struct {
	struct resident tool;
	int turn;
} staying;

void recording_adopt(pid_t tool)
{
	siginfo_t unused;

	adopted = (struct launched){ { tool, pidfd_open(tool, 0) }, TOOL_CHANNEL, NULL };
	if (waitid(P_PID, (id_t)tool, &unused, WEXITED | WNOHANG | WNOWAIT) < 0 ||
	    adopted.child.pidfd < 0)
		die_usage("process %d is not a child of this one", tool);
}

int recording_share_picture(struct command *command)
{
	int file = adopted.child.pid ? TOOL_OUTPUT : tool_picture_file();

	command_pass(command, file, TOOL_OUTPUT);
	return file;
}

static struct trace_line trace = { .sockets = { -1, -1 } };

void recording_join_trace(const struct store *store)
{
	trace = trace_line_open(store->folder);
}

void recording_begin_look(enum trace_request request, int64_t client)
{
	trace_line_tell(&trace, request, client);
}

int64_t recording_finish_look(void)
{
	return trace_line_hear(&trace).frame;
}

int64_t recording_look(enum trace_request request)
{
	recording_begin_look(request, 0);
	return recording_finish_look();
}

void add_frame(cJSON *entry, const char *key, int64_t frame)
{
	if (frame != NO_FRAME)
		json_set_integer(entry, key, frame);
}

static void dismiss_tools(void)
{
	if (the_tool.signals < 0 || the_tool.succeeded)
		tool_dismiss(&the_tool);
	tool_dismiss(&the_undoer);
	if (!the_tool.child.pid)
		resident_stop(&staying.tool);
}

static void settle_in(const struct store *store, unsigned int calls)
{
	atexit(dismiss_tools);
	recording_join_trace(store);
	store_confine(store, CALLS_CHILD | calls);
	/* The tool takes a while to load, and the first digest a while to set up. */
	early.file = open_regular(store->folder, SESSION_RECORD);
	early.record = early.file < 0 ? NULL : json_read_back(early.file);
	digest_bytes("", 0);
}

static void keep_undoer(struct command undoer, const char *const *undo)
{
	undoer.words = undo;
	struct launched cued = tool_launch(undoer, true);

	cued.channel = resident_keep(cued.channel);
	cued.child.pidfd = resident_keep(cued.child.pidfd);
	the_undoer = tool_follow(&undoer, cued);
}

void recording_stay(struct store *store, struct command tool, const char *const *undo)
{
	store->folder = resident_keep(store->folder);
	staying.turn = resident_keep(store_open_lock(store, TURN_LOCK));
	tool.namespaces = resident_keep(tool.namespaces);
	command_pass(&tool, staying.turn, TOOL_TURN);
	if (undo)
		keep_undoer(tool, undo);
	struct list words = { 0 };

	LIST_ADD(&words, tool.words[0], "resident");
	list_extend(&words, tool.words + 1);
	tool.words = words.items;
	tool.death_signal = SIGTERM;
	staying.tool = resident_start(tool);
	settle_in(store, CALLS_RESIDENT | (undo ? 0 : CALLS_PICTURES));
	early.file = resident_keep(early.file);
	for (size_t i = 0; i < LENGTH(trace.sockets); i++)
		trace.sockets[i] = resident_keep(trace.sockets[i]);
}

bool recording_stays(void)
{
	return staying.tool.child.pid != 0;
}

const char *const *recording_next(void)
{
	/* We cannot connect again to a tracer that has been restarted. */
	const struct pollfd endings[] = { { staying.tool.child.pidfd, POLLIN, 0 },
		{ trace.sockets[FOLLOWS_SCREEN], POLLRDHUP, 0 } };

	return resident_next(endings, LENGTH(endings));
}

void recording_done(void)
{
	sigset_t told;

	flock(staying.turn, LOCK_UN);
	resident_done(EXIT_DONE);
	sigemptyset(&told);
	sigaddset(&told, CONTROLS_SIGNAL);
	sigprocmask(SIG_SETMASK, &told, NULL);
}

/* A tool that has gone before it stated its request has done nothing. */
static bool begin_again(const struct command *command)
{
	the_tool = tool_follow(command, tool_order(&staying.tool, *command));
	if (the_tool.channel < 0 || (!tool_listen(&the_tool) && !the_tool.reply))
		exit(EXIT_NOT_TAKEN);
	return the_tool.request != NULL;
}

bool recording_begin(
    const struct store *store, const struct command *command, const struct command *undoer)
{
	if (recording_stays())
		return begin_again(command);
	the_tool = tool_follow(command, adopted.child.pid ? adopted : tool_launch(*command, false));
	if (undoer)
		the_undoer = tool_follow(undoer, tool_launch(*undoer, true));
	settle_in(store, 0);
	return tool_listen(&the_tool);
}

void print_reply(bool as_output)
{
	int descriptor = as_output ? STDOUT_FILENO : report_descriptor();

	if (descriptor >= 0)
		json_write(descriptor, the_tool.reply);
}

int pass_on_reply(bool as_output)
{
	int status = tool_finish(&the_tool);

	print_reply(as_output);
	return status;
}

int recording_share_turn(const struct store *store, struct command *command)
{
	if (recording_stays())
		return staying.turn;
	int turn = adopted.child.pid ? TOOL_TURN : store_open_lock(store, TURN_LOCK);

	command_pass(command, turn, TOOL_TURN);
	return turn;
}

static void await_lock(int lock, int64_t patience)
{
	if (!lock_by(lock, LOCK_EX, clock_now() + patience))
		die(EXIT_REFUSED, "busy",
		    "another command was still using the session after %g s, so nothing was done",
		    (double)patience / 1000);
}

struct recording recording_take_turn(
    const struct store *store, int turn, int64_t patience, bool for_input)
{
	int intent = store_open_lock(store, INTENT_LOCK);

	if (for_input)
		await_lock(intent, patience);
	await_lock(turn, patience);
	struct recording recording = recording_open(store);

	recording.turn = turn;
	recording_lock_log(&recording);
	screenshots_recover(store, &recording.log);
	if (for_input || flock(intent, LOCK_EX | LOCK_NB) == 0)
		action_log_close_abandoned(&recording.log, for_input ? INT64_MAX : RECENT_LINES);
	store_unlock(store);
	if (!for_input)
		close(intent);
	return recording;
}
