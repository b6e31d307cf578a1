/* Waiting until the guest has nothing left to compute. */
#include "xinput/sender.h"

#include "lib/base/clock.h"
#include "lib/x11/calm.h"

static PER_COMMAND int64_t patience;

static void let_time_pass(struct sender *sender, int64_t milliseconds)
{
	XEvent event;

	for (int64_t next = clock_now() + milliseconds; sender_next_event(sender, next, &event);)
		continue;
}

void idle_begin(int64_t milliseconds)
{
	patience = calm_patience(milliseconds);
}

bool idle_await_until(struct sender *sender, int64_t deadline)
{
	/* Most input is dealt with at once, so the first questions come sooner. */
	for (int pause = 1; calm_is_busy(); pause = MIN(pause + 1, CALM_ASK_EVERY_MS)) {
		if (clock_now() >= deadline)
			return false;
		let_time_pass(sender, pause);
	}
	return true;
}

void idle_await(struct sender *sender)
{
	int64_t started = clock_now();

	idle_await_until(sender, started + patience);
	patience -= clock_now() - started;
}

bool idle_await_start(struct sender *sender, const struct window *window)
{
	if (!starting_concerns(&sender->scene, window) || barrier_is_final(window))
		return false;
	struct starting starting = starting_begin(MIN(STARTING_MS, sender->limit));

	sender_allow(sender, STARTING_MS + sender->limit);
	while (!starting_is_over(&starting))
		let_time_pass(sender, CALM_ASK_EVERY_MS);
	starting_note_over(&sender->scene, window);
	sender_allow(sender, sender->limit);
	return true;
}
