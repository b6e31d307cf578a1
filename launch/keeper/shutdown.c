/* Ending the guest. Each thing that is seen or done is a fact of its own: ending.c judges them. */
#include "launch/keeper/keeper.h"

#include <signal.h>
#include <string.h>
#include <sys/param.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/session/guest-protocol.h"

static bool is_over(const struct keeper *keeper)
{
	return keeper->ending.guest_ended || keeper->service_ended || keeper->ending.tree_ended;
}

/* Until the flag (or NULL) is set, the guest is gone, or the time is up. A stop can shorten it. */
static void await(struct keeper *keeper, const bool *flag, int64_t milliseconds)
{
	int64_t deadline = clock_now() + milliseconds;

	while (!(flag && *flag) && !is_over(keeper) &&
	    keeper_await(keeper, -1, MIN(deadline, keeper->kill_at)) != WOKE_DEADLINE)
		continue;
}

/* The watch begins before what provokes the text, so that no older output can satisfy it. */
static void watch(struct keeper *keeper, int id, const char *text)
{
	if (text) {
		keeper_watch(keeper, id, text);
		await(keeper, &keeper->armed[id], TEARDOWN_MS);
	}
}

static void converse(struct keeper *keeper, const cJSON *dialogue)
{
	const char *answer = json_string(dialogue, "answer"),
		   *progress = json_string(dialogue, "progress");
	struct ending *ending = &keeper->ending;

	await(keeper, &keeper->seen[WATCH_PROMPT], json_integer(dialogue, "prompt_timeout_ms", 0));
	if (keeper->seen[WATCH_PROMPT] && !is_over(keeper)) {
		watch(keeper, WATCH_PROGRESS_AFTER_ANSWER, progress);
		/* An answer is far smaller than the pipe, which is otherwise empty. */
		ending->answered = write_all(keeper->guest_input, answer, strlen(answer));
		if (progress)
			await(keeper, &keeper->seen[WATCH_PROGRESS_AFTER_ANSWER],
			    json_integer(dialogue, "progress_timeout_ms", 0));
	}
	int64_t grace = json_integer(dialogue, "kill_after_ms", 0),
		grace_ends = clock_now() + grace;

	await(keeper, NULL, grace);
	ending->grace_ran_out = !is_over(keeper) && clock_now() >= grace_ends;
}

void shut_guest_down(struct keeper *keeper)
{
	const cJSON *dialogue = keeper->configuration->shutdown;
	struct ending *ending = &keeper->ending;

	watch(keeper, WATCH_PROMPT, json_string(dialogue, "prompt"));
	watch(keeper, WATCH_PROGRESS, json_string(dialogue, "progress"));
	/* One that has just ended by itself is not to be counted as stopped by us. */
	await(keeper, NULL, 0);
	if (is_over(keeper))
		return;
	ending->signalled = true;
	keeper_tell_guest(
	    keeper, GUEST_SIGNAL, keeper->configuration->stops_by_interrupt ? SIGINT : SIGTERM);
	if (dialogue)
		converse(keeper, dialogue);
	else
		await(keeper, NULL, INT64_C(1000) * LONGEST_SECONDS);
	if (is_over(keeper))
		return;
	ending->forced = true;
	keeper_tell_guest(keeper, GUEST_SIGNAL, SIGKILL);
	for (int64_t deadline = clock_now() + TEARDOWN_MS;
	     !is_over(keeper) && keeper_await(keeper, -1, deadline) != WOKE_DEADLINE;)
		continue;
}
