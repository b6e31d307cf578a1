/* The conditions that need no pixels. */
#include "xshot/wait/waiter.h"

#include "lib/base/clock.h"

enum { GRACE_MS = 1000 };

static bool look_for_one(struct waiter *waiter)
{
	scene_read(&waiter->scene);
	waiter->target = target_find(&waiter->choice, &waiter->scene);
	return waiter->target != NULL;
}

/* Menus and splash screens do not count as a program's window, unless they are asked for. */
static bool look_for_any(struct waiter *waiter)
{
	const struct window_choice *choice = &waiter->choice;
	bool narrowed = choice->kind || choice->title || choice->id;

	scene_read(&waiter->scene);
	target_classify(choice, &waiter->scene);
	waiter->target = NULL;
	for (size_t i = 0; i < waiter->scene.count && !waiter->target; i++) {
		const struct window *window = &waiter->scene.windows[i];

		if (target_matches(choice, window) && (narrowed || window->role <= ROLE_DIALOG))
			waiter->target = window;
	}
	return waiter->target != NULL;
}

static bool look_for_none(struct waiter *waiter)
{
	return !look_for_any(waiter);
}

static const char *explain_presence(struct waiter *waiter)
{
	(void)waiter;
	return "was still there";
}

static bool look_at_clock(struct waiter *waiter)
{
	waiter->next_look = waiter->started + waiter->duration;
	return clock_now() >= waiter->next_look;
}

const struct condition window_condition = { "window", false, GRACE_MS, NULL, look_for_one, NULL };
const struct condition any_condition = { "any", false, GRACE_MS, NULL, look_for_any, NULL };
const struct condition gone_condition = { "gone", false, GRACE_MS, NULL, look_for_none,
	explain_presence };
const struct condition seconds_condition = { "seconds", false, GRACE_MS, NULL, look_at_clock,
	NULL };
