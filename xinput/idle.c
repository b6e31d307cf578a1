/*
 * Waiting until the guest has nothing left to compute. A browser answers a ping, and draws nothing,
 * while its page is still seconds behind the input; only the scheduler knows. Nothing tells of a
 * process going to sleep, so this has to ask again and again.
 */
#include "xinput/sender.h"

#include <stdlib.h>

#include "lib/base/clock.h"
#include "lib/base/message.h"
#include "lib/session/guest-protocol.h"

enum { ASK_EVERY_MS = 5, ANSWER_MS = 3000 };
/* A program that outlasted an earlier wait and is still busy may always be, as an emulator is. */
enum { HOPELESS_STREAK = 200, HOPELESS_MS = 300 };

static int line = -1;
static int64_t patience;

static int busy_streak(void)
{
	struct message answer;
	int busy = 0;

	if (line >= 0 &&
	    !(message_say(line, GUEST_BUSY, 0) && readable_by(line, clock_now() + ANSWER_MS) &&
		message_receive(line, &answer) && message_is(&answer, GUEST_BUSY, &busy)))
		line = -1;
	return busy;
}

void idle_begin(const struct sender *sender, int64_t milliseconds)
{
	line = option_descriptor(sender->arguments, "--idle-fd", false);
	patience = busy_streak() > HOPELESS_STREAK ? MIN(milliseconds, HOPELESS_MS) : milliseconds;
}

void idle_await(struct sender *sender)
{
	int64_t started = clock_now();
	XEvent event;

	while (clock_now() - started < patience && busy_streak())
		for (int64_t next = clock_now() + ASK_EVERY_MS;
		     sender_next_event(sender, next, &event);)
			continue;
	patience -= clock_now() - started;
}
