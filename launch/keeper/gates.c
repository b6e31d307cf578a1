/* Letting the guest run, and what must then be so before the session counts as running. */
#include "launch/keeper/keeper.h"

#include <sys/param.h>

#include "launch/keeper/clues.h"
#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/guest-protocol.h"
#include "lib/session/scratch.h"

enum { WAITER_GRACE_MS = 3000 };

static const cJSON *readiness(const struct keeper *keeper)
{
	return keeper->configuration->ready;
}

/* The program then starts only when its caller brings the stdio, and no gate waits for it. */
static bool in_foreground(const struct keeper *keeper)
{
	return keeper->configuration->foreground;
}

static struct list markers(const struct keeper *keeper)
{
	return json_strings(json_get(readiness(keeper), "log"));
}

static bool start_time_service(struct keeper *keeper, int64_t deadline)
{
	if (!keeper->configuration->time_service)
		return true;
	/* If it has gone, its finish script will say so. */
	write_all(keeper->time_service, "go\n", 3);
	return keeper_await_flag(keeper, &keeper->time_ready, deadline);
}

static bool release_guest(struct keeper *keeper, int64_t deadline)
{
	struct list texts = markers(keeper);

	/* The checks are on disk before anything runs. Otherwise the write of "running" does that.
	 */
	if (!in_foreground(keeper) || json_first(keeper->configuration->also))
		keeper_store_notes(keeper);
	if (!start_time_service(keeper, deadline))
		return false;
	for (int i = 0; i < (int)texts.count; i++) {
		keeper_watch(keeper, WATCH_FIRST_MARKER + i, texts.items[i]);
		if (!keeper_await_flag(keeper, &keeper->armed[WATCH_FIRST_MARKER + i], deadline))
			return false;
	}
	keeper_tell_guest(keeper, GUEST_GO, in_foreground(keeper));
	keeper_expect_change(keeper, "amend");
	return in_foreground(keeper) ||
	    keeper_await_flag(keeper, &keeper->ending.guest_started, deadline);
}

static bool awaits_time(const struct keeper *keeper)
{
	return keeper->configuration->time_service && !keeper->time_served &&
	    !in_foreground(keeper);
}

/* The first gate besides the window that is still shut; or NULL. */
static const bool *shut_gate(const struct keeper *keeper)
{
	if (awaits_time(keeper))
		return &keeper->time_served;
	for (size_t i = 0, count = markers(keeper).count; i < count; i++)
		if (!keeper->seen[WATCH_FIRST_MARKER + i])
			return &keeper->seen[WATCH_FIRST_MARKER + i];
	return NULL;
}

/* Every such gate, since a user may not try twice. */
static char *name_shut_gates(const struct keeper *keeper)
{
	struct list texts = markers(keeper), names = { 0 };

	list_add_if(&names, awaits_time(keeper), "request for the time");
	for (size_t i = 0; i < texts.count; i++)
		if (!keeper->seen[WATCH_FIRST_MARKER + i])
			list_add(&names, format("\"%s\" in its output", texts.items[i]));
	return list_join(&names, ", and no ");
}

static void fail_at_gate(
    struct keeper *keeper, const char *program, const char *code, const char *problem)
{
	keeper_fail(keeper, code,
	    format("%s %s, but %s%s%s; see --timeout", program,
		program == keeper->ending.program ? "is running" : "was started", problem,
		awaits_time(keeper) ? clues_of_time_service(keeper) : "", clues_of_guest(keeper)));
}

/* Returns the window, or an empty object if none is wanted; NULL if none came. */
static cJSON *await_window(
    struct keeper *keeper, const char *program, const cJSON *ready, int64_t deadline)
{
	struct list words = { 0 };

	if (cJSON_IsFalse(json_get(ready, "window")))
		return json_object();
	LIST_ADD(&words, SCRATCH_PROGRAMS "/xwait", "--any", "--timeout",
	    format("%.3f", (double)MAX(deadline - clock_now(), 0) / 1000));
	add_kind_options(&words, keeper->configuration);
	if (json_string(ready, "window_kind"))
		LIST_ADD(&words, "--window-kind", json_string(ready, "window_kind"));
	if (json_string(ready, "title"))
		LIST_ADD(&words, "--title", json_string(ready, "title"));
	struct command waiter = keeper_joined(keeper, words.items);
	cJSON *window = keeper_run(keeper, &waiter, NULL, deadline + WAITER_GRACE_MS);
	const cJSON *failure = keeper->ending.failure;

	if (text_equal(json_string(failure, "error"), "timeout"))
		fail_at_gate(keeper, program, "no-window",
		    format("%s%s%s", json_string(failure, "message"),
			shut_gate(keeper) ? "; there was also no " : "", name_shut_gates(keeper)));
	return window;
}

/* The shims write these from inside the sandbox, so they are the guest's word. */
static void record_markers(struct keeper *keeper)
{
	struct list texts = markers(keeper);
	cJSON *noted = json_object();

	json_set_bool(noted, "self_reported", true);
	json_set_strings(noted, "observed", &texts);
	if (texts.count)
		keeper_note(keeper, "log_markers", noted);
}

/* One after another, so that their windows are stacked in the same order each time. */
static bool start_further_programs(struct keeper *keeper, int64_t deadline)
{
	/* Before the first program is known to be up, any other process could pass for its heir. */
	keeper_tell_guest(keeper, GUEST_READY, 0);
	json_each (further, keeper->configuration->also)
		if (!also_start(keeper, further, deadline) ||
		    !await_window(
			keeper, path_name(json_string(further, "path")), further, deadline))
			return false;
	return true;
}

cJSON *gates_pass(struct keeper *keeper, int64_t deadline)
{
	cJSON *window = release_guest(keeper, deadline) ?
	    await_window(keeper, keeper->ending.program, readiness(keeper), deadline) :
	    NULL;

	for (const bool *gate; window && (gate = shut_gate(keeper));) {
		if (keeper_await_flag(keeper, gate, deadline))
			continue;
		if (keeper->ending.timed_out)
			fail_at_gate(keeper, keeper->ending.program, "timeout",
			    format("there was no %s in time", name_shut_gates(keeper)));
		return NULL;
	}
	if (!window)
		return NULL;
	record_markers(keeper);
	return start_further_programs(keeper, deadline) ? window : NULL;
}
