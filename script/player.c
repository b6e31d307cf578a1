#include "script/player.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/session/origin.h"
#include "lib/session/records.h"
#include "lib/session/screen-text.h"
#include "lib/session/session-folder.h"
#include "script/words.h"

#define ERASE_LINE "\r\033[K"

static int signals;

static bool await_unless_signalled(int descriptor)
{
	struct pollfd watched[] = { { signals, POLLIN, 0 }, { descriptor, POLLIN, 0 } };

	poll_until(watched, LENGTH(watched), descriptor < 0 ? 0 : NO_DEADLINE);
	return !watched[0].revents;
}

/* The line as it was written, but for what may be a secret: a text, keys, or a variable's value. */
static struct list discreet_words(const struct script *script, const struct step *step)
{
	struct list words = { 0 };
	const struct arguments *start = &script->steps[0].arguments;
	bool may_know_passwords = script->attached || option_given(start, "--a11y") ||
	    option_given(start, "--profile") || getenv("XWITNESS_PROFILE");
	bool has_text = step->verb == VERB_TYPE || step->verb == VERB_CLIPBOARD ||
	    step->verb == VERB_FILL || (step->verb == VERB_KEY && may_know_passwords);

	/* Of a file's content, only a digest belongs in a record. */
	bool has_content = step->verb == VERB_EXPECT && step->arguments.operands.count == 3;

	if (!has_text && !has_content && !option_given(&step->arguments, "--env"))
		return step->written;
	list_add_if(&words, step->may_fail, "try");
	list_add(&words, verb_rows[step->verb].name);
	if (has_content)
		LIST_ADD(
		    &words, step->arguments.operands.items[0], step->arguments.operands.items[1]);
	for (size_t i = 0; i < step->arguments.use_count; i++) {
		const struct option_use *use = &step->arguments.uses[i];

		if (text_equal(use->name, "--env"))
			LIST_ADD(&words, use->name,
			    format("%.*s", (int)strcspn(use->value, "="), use->value));
		else
			LIST_ADD(&words, use->name, use->value);
	}
	if (has_text || has_content)
		list_add(&words, "...");
	else
		list_extend(&words, step->arguments.operands.items);
	return words;
}

static void show_progress(const struct script *script, const struct step *step)
{
	if (isatty(STDERR_FILENO) && step)
		fprintf(stderr, ERASE_LINE "%td/%zu %.60s", step - script->steps + 1, script->count,
		    words_quote(discreet_words(script, step).items));
	else if (isatty(STDERR_FILENO))
		fputs(ERASE_LINE, stderr);
}

/* So that every entry that the step leaves in the log has its line. */
static void announce_line(const struct script *script, const struct step *step)
{
	cJSON *line = json_object();

	json_set_integer(line, "line", (int64_t)step->line);
	json_set_string(
	    line, "text", format("%.500s", words_quote(discreet_words(script, step).items)));
	if (step->may_fail || step->status)
		json_set_bool(line, "tolerated", true);
	origin_set_line(line);
	cJSON_Delete(line);
}

static struct called run_in(
    const char *session, const char *const *words, const struct buffer *input)
{
	struct list all = { 0 };

	LIST_ADD(&all, "--session", session);
	list_extend(&all, words);
	return call("xwitness", all.items, input, false);
}

/* Returns an error, or NULL. */
static cJSON *take_step(const struct step *step, const char *session, cJSON *updated)
{
	const char *reference = updated ? expect_reference(step) : NULL;

	if (!reference || access(reference, F_OK) == 0) {
		struct called called = run_in(session, step->words.items, &step->input);

		if (step->status)
			return called.status == step->status ?
			    NULL :
			    json_error("failed",
				format("it ended with status %d, not %d", called.status,
				    step->status));
		if (called.ok)
			return expect_conclude(step, session, called.said);
		if (!reference || !text_equal(json_string(called.said, "error"), "timeout"))
			return expect_explain(step, called.said);
	}
	cJSON *error = expect_accept(step, session);

	if (!error)
		json_append(updated, json_text(reference));
	return error;
}

static void take_steps(const struct script *script, const char *session, bool updating,
    struct performance *performance)
{
	cJSON *updated = updating ? json_set(performance->result, "updated", json_array()) : NULL;

	for (const struct step *step = script->steps + (script->attached ? 0 : 1);
	     step < script->steps + script->count; step++) {
		show_progress(script, step);
		/* The log closes with it, and must first say how the script went. */
		if (step->verb == VERB_STOP)
			return;
		announce_line(script, step);
		cJSON *error = take_step(step, session, updated);

		if (!await_unless_signalled(-1))
			error = json_error("interrupted", "stopped by a signal");
		else if (!error || step->may_fail)
			continue;
		*performance =
		    (struct performance){ performance->result, error, step, EXIT_REFUSED };
		return;
	}
}

static cJSON *describe_ending(
    const struct script *script, const char *activity, const struct performance *performance)
{
	cJSON *facts = json_object(), *parameters = json_set(facts, "parameters", json_object());
	const struct step *failed = performance->failed;

	json_set_string(parameters, "script", path_name(script->name));
	json_set_string(facts, "outcome", failed ? "refused" : "succeeded");
	json_merge(facts, performance->error, WORDS("error"));
	if (performance->error)
		json_set_string(facts, "message", error_summary(performance->error));
	if (failed) {
		json_set_integer(parameters, "line", (int64_t)failed->line);
		json_set_string(parameters, "command",
		    format("%.500s", words_quote(discreet_words(script, failed).items)));
	}
	json_set_string(facts, "action", activity);
	return facts;
}

/* False if the program has ended the session, which leaves nothing to see and no log to write in.
 */
static bool log_ending(const struct script *script, const char *session, const char *activity,
    const struct performance *performance)
{
	if (performance->failed &&
	    !json_string(json_get(performance->error, "screenshot"), "sidecar"))
		run_in(session,
		    WORDS("screenshot", "--root", "--label", "failure", "--timeout", "5"), NULL);
	origin_set_line(NULL);
	return record_event(format("%s/%s", state_root(false), session), activity,
		   describe_ending(script, activity, performance), NULL, true) == EXIT_DONE;
}

/* The log has closed, so it goes in the run record. */
static void record_late_ending(const cJSON *status, cJSON *facts)
{
	json_merge(facts, status, WORDS("generation"));
	change_record("conclude", json_string(status, "session_dir"), facts);
}

/* Whether the script had come to a line that expects the program to end. */
static bool expected_exit(const struct script *script, const struct performance *performance)
{
	for (const struct step *step = script->steps; step < script->steps + script->count; step++)
		if (step->expects == EXPECT_EXIT &&
		    (!performance->failed || step <= performance->failed))
			return true;
	return false;
}

/* A program that fails by itself fails the script, and is the cause if a line then failed too. */
static void judge_ending(
    const struct script *script, const cJSON *status, struct performance *performance)
{
	bool never_began = performance->failed == script->steps && !script->attached;

	if (!never_began &&
	    text_is_among(
		json_string(performance->error, "error"), WORDS("not-running", "no-display")) &&
	    text_equal(json_string(status, "status"), "stopped") &&
	    text_equal(json_string(status, "ended_by"), "program"))
		performance->error = json_error(
		    "not-running", "the program had exited with status 0, which ended the session");
	if (never_began || expected_exit(script, performance) ||
	    text_equal(json_string(performance->error, "error"), "interrupted") ||
	    !text_equal(json_string(status, "status"), "failed"))
		return;
	performance->error = json_copy(json_get(status, "failure"));
	if (!json_string(performance->error, "message"))
		performance->error =
		    json_error("program-exited", "the program failed; see xwitness log");
	if (!performance->failed)
		performance->failed = &script->steps[script->count - 1];
	performance->status = EXIT_REFUSED;
}

/* For whoever stores the result, as a suite does: no more than the record may have. */
static void summarize_failure(cJSON *error, const cJSON *status)
{
	const char *path = json_string(status, "session_dir");
	int folder = error && path ? session_folder_open(path) : -1;

	if (folder >= 0 && screen_text_is_private(folder, json_read_file(folder, SESSION_RECORD)))
		json_set_string(error, "summary", message_without_quotations(error_summary(error)));
}

static void sum_up(const struct script *script, const cJSON *status, int64_t began,
    const struct performance *performance)
{
	summarize_failure(performance->error, status);
	json_set_integer(performance->result, "steps", (int64_t)script->count);
	json_set_integer(performance->result, "duration_ms", clock_now() - began);
	json_merge(performance->result, status,
	    WORDS("session", "generation", "session_dir", "runtime_dir", "status", "forced_stop",
		"set_aside"));
}

static void listen_for_signals(void)
{
	signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, 0 });
	call_await = await_unless_signalled;
}

struct performance perform_attached(const struct script *script, bool updating)
{
	struct performance performance = { json_object(), NULL, NULL, EXIT_DONE };
	int64_t began = clock_now();

	origin_set_operator(true);
	listen_for_signals();
	take_steps(script, script->attached, updating, &performance);
	call_await = NULL;
	show_progress(script, NULL);
	if (!text_equal(json_string(performance.error, "error"), "taken-over"))
		log_ending(script, script->attached, "play", &performance);
	const cJSON *status = run_in(script->attached, WORDS("status"), NULL).said;

	judge_ending(script, status, &performance);
	sum_up(script, status, began, &performance);
	return performance;
}

/* The screen might repeat a secret, and nobody has asked for it to be stored. */
static bool may_trace(const struct script *script)
{
	for (const struct step *step = script->steps; step < script->steps + script->count; step++)
		if (step->needs_secret || option_given(&step->arguments, "--secret"))
			return false;
	return true;
}

struct performance perform(
    const struct script *script, const char *session, bool updating, const char *activity)
{
	const struct step *last = &script->steps[script->count - 1];
	struct performance performance = { json_object(), NULL, NULL, EXIT_DONE };
	int64_t began = clock_now();
	bool named = session != NULL, logged = true;
	struct list options = { 0 };
	struct child server;

	session = named ? session : session_unique_name(activity);
	listen_for_signals();
	show_progress(script, script->steps);
	/* An earlier run's files would meet this one's expectations. */
	list_add(&options,
	    text_equal(activity, "play") && option_given(&script->steps[0].arguments, "--fresh") ?
		"--fresh" :
		"--set-aside");
	list_add_if(&options, text_equal(activity, "play") && may_trace(script), "--usual-trace");
	add_uses(&options, &script->steps[0].arguments);
	list_add(&options, "--");
	list_extend(&options, script->steps[0].arguments.operands.items);
	struct called started = call_serve(session, options.items, true, &server);

	if (started.ok)
		take_steps(script, session, updating, &performance);
	else
		performance = (struct performance){ performance.result, started.said, script->steps,
			started.status ? started.status : EXIT_REFUSED };
	call_await = NULL;
	if (started.ok) {
		logged = log_ending(script, session, activity, &performance);
		run_in(session, last->verb == VERB_STOP ? last->words.items : WORDS("stop"), NULL);
		kill(server.pid, SIGTERM);
		process_wait(server);
	}
	show_progress(script, NULL);
	struct called ended = run_in(session, WORDS("status"), NULL);

	const cJSON *before = performance.error;

	judge_ending(script, ended.said, &performance);
	if (ended.ok && (!logged || performance.error != before))
		record_late_ending(ended.said, describe_ending(script, activity, &performance));
	sum_up(script, ended.said, began, &performance);
	if (!named && ended.ok)
		warn("kept session %s", session);
	return performance;
}

const char *named_session(const struct arguments *arguments)
{
	const char *variable = getenv("XWITNESS_SESSION");
	const char *name =
	    option_value(arguments, "--session", variable && *variable ? variable : NULL);

	if (name)
		require_plain_name("the session name", name);
	return name;
}
