/* Recording input: the controls, the intent, any approval, and the outcome. */
#include "record/logging.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/param.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/screen-text.h"
#include "record/controls.h"
#include "record/recording.h"
#include "record/trace/keeping.h"

struct attempt {
	struct recording *recording;
	struct tool *tool;
	bool controlled;
	const cJSON *picture; /* on which the operator decides; or NULL */
	cJSON *intent;
	cJSON *refusal;	    /* ours, which takes the place of the tool's reply */
	bool released;	    /* the tool has been free to act */
	int64_t frame;	    /* of the trace, that shows what the input met */
	bool ended_trace;   /* it is the first that the trace must not show */
	bool began_secrecy; /* it is the first input that may be a secret */
};

static cJSON *read_controls(const struct attempt *attempt)
{
	return session_folder_controls(
	    attempt->recording->store->folder, attempt->recording->log.generation);
}

static void change_controls(const struct attempt *attempt, const char *key, cJSON *value)
{
	controls_set(attempt->recording->store, attempt->recording->log.generation, key, value);
}

static void record_intent(struct attempt *attempt)
{
	struct action_log *log = &attempt->recording->log;

	attempt->intent = request_entry("intent", attempt->tool, attempt->tool->intent);
	json_merge(json_get(attempt->intent, "parameters"),
	    json_get(attempt->tool->intent, "disclosed"), NULL);
	if (json_get(attempt->tool->intent, "approval_regions")) {
		cJSON *approval = json_set(attempt->intent, "approval", json_object());

		json_merge(approval, attempt->picture, WORDS("pixel_sha256"));
		json_set(approval, "regions",
		    json_copy(json_get(attempt->tool->intent, "approval_regions")));
	}
	recording_lock_log(attempt->recording);
	json_set_string(attempt->intent, "attempt_id",
	    format("%" PRId64 ".%" PRId64, log->generation, log->count + 1));
	action_log_append(log, recording_discreet(attempt->recording, attempt->intent));
	store_unlock(attempt->recording->store);
}

static bool must_stop(void *context)
{
	struct attempt *attempt = context;

	if (attempt->controlled && !attempt->refusal)
		attempt->refusal =
		    controls_interruption(attempt->recording->record, read_controls(attempt));
	return attempt->refusal != NULL;
}

static cJSON *await_decision(struct attempt *attempt, int64_t patience)
{
	for (int64_t deadline = MIN(clock_now() + patience, attempt->tool->review_at);;) {
		const char *decision =
		    json_string(json_get(read_controls(attempt), "pending"), "decision");

		if (must_stop(attempt))
			return attempt->refusal;
		if (decision)
			return text_equal(decision, "approve") ?
			    NULL :
			    json_error(
				"denied", "the operator denied this input, so it was not sent");
		if (clock_now() >= deadline)
			return json_error(
			    "timeout", "nobody approved this input in time, so it was not sent");
		if (!tool_await_news(attempt->tool, deadline))
			return json_error("interrupted",
			    "stopped while it waited for approval; nothing was sent");
	}
}

static void seek_approval(struct attempt *attempt, int64_t patience)
{
	cJSON *pending = json_object();

	json_merge(pending, attempt->intent,
	    WORDS("attempt_id", "action", "target", "parameters", "call_id", "approval"));
	json_set_string(pending, "picture", json_string(attempt->picture, "path"));
	change_controls(attempt, "pending", pending);
	/* Whoever decides may want a picture first. */
	flock(attempt->recording->turn, LOCK_UN);
	attempt->refusal = await_decision(attempt, patience);
	if (!attempt->refusal &&
	    !lock_by(attempt->recording->turn, LOCK_EX, clock_now() + patience))
		attempt->refusal = json_error(
		    "busy", "a capture was still using the session, so nothing was sent");
	change_controls(attempt, "pending", json_text(NULL));
}

static bool gives_secret(const cJSON *intent)
{
	return json_true(json_get(intent, "parameters"), "secret") ||
	    text_equal(json_string(intent, "action"), "clipboard-set");
}

/*
 * The trace takes the screen that the input will meet, and no more once that may repeat a secret. A
 * script's own text for the clipboard is none; one that takes a secret is not traced unless it
 * asks.
 */
static void prepare_trace(struct attempt *attempt, const cJSON *controls)
{
	const cJSON *intent = attempt->intent;
	bool is_scripts_copy = text_equal(json_string(intent, "action"), "clipboard-set") &&
	    json_get(intent, "script");

	attempt->frame = recording_finish_look();
	attempt->ended_trace = gives_secret(intent) && !is_scripts_copy &&
	    !json_true(controls, SECRET_GIVEN) &&
	    configuration_of(attempt->recording->record)->trace;
	if (attempt->ended_trace)
		change_controls(attempt, SECRET_GIVEN, cJSON_CreateTrue());
}

/* Up to the tool's last word, or our refusal. */
static void see_through(struct attempt *attempt, const cJSON *controls, int64_t patience)
{
	const cJSON *record = attempt->recording->record;
	bool confirming = attempt->controlled && controls_need_approval(record);
	struct tool *tool = attempt->tool;
	cJSON *turn = json_object();

	json_merge(turn, controls, WORDS("held"));
	json_set_bool(turn, "confirm", confirming);
	tool->must_stop = must_stop;
	tool->context = attempt;
	tool->review_at = attempt->controlled ? controls_deadline(record, controls) : NO_DEADLINE;
	tool_give_turn(tool, turn);
	if (!tool_listen(tool) || attempt->refusal)
		return;
	int64_t client = json_integer(tool->intent, "x_client", 0);

	/* Beside the intent's sync; but a screen from before a person's decision would be stale. */
	if (!confirming)
		recording_begin_look(TRACE_VOUCH, client);
	record_intent(attempt);
	if (confirming)
		seek_approval(attempt, patience);
	if (attempt->refusal)
		return;
	if (confirming)
		recording_begin_look(TRACE_VOUCH, client);
	if (attempt->controlled && controls_count_actions(record))
		change_controls(attempt, "actions",
		    cJSON_CreateNumber((double)json_integer(controls, "actions", 0) + 1));
	if (gives_secret(attempt->intent) &&
	    !screen_text_is_private(attempt->recording->store->folder, record)) {
		const cJSON *titles = json_get(tool->intent, "titles");

		change_controls(attempt, TITLES_BEFORE_SECRET,
		    cJSON_IsArray(titles) ? json_copy(titles) : json_array());
		attempt->began_secrecy = true;
	}
	prepare_trace(attempt, controls);
	tool_acknowledge(tool);
	tool_listen(tool);
	attempt->released = !confirming || tool->went_ahead;
}

/* Returns the exit status. A tool that finished its work before our refusal reached it has
 * succeeded. */
static int conclude(struct attempt *attempt)
{
	struct tool *tool = attempt->tool;
	int status = attempt->refusal && !attempt->released ? EXIT_REFUSED : tool_finish(tool);

	if (!tool->succeeded)
		tool_dismiss(tool);
	if (!attempt->refusal || status == EXIT_DONE)
		return status;
	if (!attempt->released)
		warn("%s", json_string(attempt->refusal, "message"));
	tool->reply = attempt->refusal;
	return EXIT_REFUSED;
}

/* Letting go of keys is never held back, nor is the raise that a capture may need. */
static bool is_controlled(const cJSON *request)
{
	const char *action = json_string(request, "action");

	if (text_equal(action, "window-raise"))
		return !json_true(json_get(request, "parameters"), "automatic");
	return !text_equal(action, "release");
}

static bool is_spent(const struct tool *tool)
{
	return text_equal(json_string(tool->reply, "error"), "over-budget");
}

/* An agent whose budget is spent can no longer let go, so what it holds becomes a stray. */
static bool disown_held(const struct recording *recording)
{
	int64_t generation = recording->log.generation;
	const cJSON *controls = session_folder_controls(recording->store->folder, generation);

	if (!json_first(json_get(controls, "held")))
		return false;
	controls_set(recording->store, generation, "held", json_array());
	return true;
}

/* For a tool that has stated its request. */
static int log_attempt(
    struct recording *recording, struct tool *tool, int64_t patience, const cJSON *picture)
{
	struct attempt attempt = { recording, tool, .controlled = is_controlled(tool->request),
		.picture = picture, .frame = NO_FRAME };

	if (attempt.controlled)
		recording_refuse_if_taken_over(recording);
	const cJSON *controls = read_controls(&attempt);

	if (!attempt.controlled ||
	    !(attempt.refusal = controls_refusal(recording->record, controls)))
		see_through(&attempt, controls, patience);
	int status = conclude(&attempt);

	if (!tool->killed && !is_spent(tool) && !tool->resident)
		tool_cancel(&the_undoer);
	/* It turned out to be no password. */
	if (json_get(tool->done, "disclosed") && attempt.began_secrecy)
		change_controls(&attempt, TITLES_BEFORE_SECRET, json_text(NULL));
	if (json_get(tool->done, "disclosed") && attempt.ended_trace)
		change_controls(&attempt, SECRET_GIVEN, cJSON_CreateFalse());
	const cJSON *held = json_get(tool->done, "held");

	if (cJSON_IsArray(held) && !cJSON_Compare(held, json_get(controls, "held"), true))
		change_controls(&attempt, "held", json_copy(held));
	/* Bad usage is the caller's slip, not an event in the session. */
	if (!attempt.intent && status == EXIT_USAGE)
		return status;
	if (!attempt.intent)
		record_intent(&attempt);
	const char *fate = status && !tool->done ? "failed-or-partial" : "succeeded";
	cJSON *outcome = log_outcome(attempt.intent, attempt.released ? fate : "refused");

	add_ending(outcome, tool, status);
	add_frame(
	    outcome, "frame", attempt.released ? attempt.frame : recording_look(TRACE_GLANCE));
	recording_append(recording, outcome);
	json_merge(tool->reply, outcome, WORDS("attempt_id", "outcome"));
	return status;
}

/* Before the controls are read: whoever changes them after that finds us here, and tells us. */
static void become_actor(const struct store *store)
{
	sigset_t told;

	sigemptyset(&told);
	sigaddset(&told, CONTROLS_SIGNAL);
	sigprocmask(SIG_BLOCK, &told, NULL);
	/* The last holder has let go of the turn, and so is at most an instant from letting go of
	 * this. */
	if (fcntl(store_open_lock(store, ACTOR_LOCK), F_SETLKW,
		&(struct flock){ .l_type = F_WRLCK }) < 0)
		die_system("cannot lock %s", store->path);
}

int log_input(const struct store *store, struct command *command, int64_t patience,
    const char *const *undo, bool automatic, const cJSON *picture)
{
	int turn = recording_share_turn(store, command);
	struct command undoer = *command;

	undoer.words = undo;
	if (!recording_begin(store, command, undo ? &undoer : NULL))
		return pass_on_reply(true);
	struct recording recording = recording_take_turn(store, turn, patience, true);

	if (automatic)
		json_set_bool(json_get(the_tool.request, "parameters"), "automatic", true);
	become_actor(store);
	int status = log_attempt(&recording, &the_tool, patience, picture);

	/* A tool that fails releases what it pressed. One that was killed could not. */
	bool cut_short = the_tool.killed && the_tool.intent && !the_tool.done;

	if (the_undoer.child.pid &&
	    (cut_short || (is_spent(&the_tool) && disown_held(&recording)))) {
		tool_cue(&the_undoer);
		if (tool_listen(&the_undoer))
			log_attempt(&recording, &the_undoer, patience, NULL);
	}
	json_print(the_tool.reply);
	return status;
}
