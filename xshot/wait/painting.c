/* Telling a window that is at rest from one that has not been painted yet. */
#include "xshot/wait/waiter.h"

#include "lib/base/clock.h"
#include "lib/x11/calm.h"

enum { PING_TOKEN = 0x10000 }; /* beyond those of a sender, which may be asking too */

static uint32_t followed, asked, answered;
static struct starting starting;

bool painting_has_begun(struct waiter *waiter)
{
	int64_t spare = (json_integer(waiter->parameters, "timeout_ms", 0) - waiter->duration) / 2;

	if (!starting_concerns(&waiter->scene, waiter->target))
		return true;
	if (followed != waiter->target->id)
		starting = starting_begin(MIN(STARTING_MS, spare));
	followed = waiter->target->id;
	if (!starting_is_over(&starting)) {
		waiter->next_look = MIN(waiter->next_look, clock_now() + CALM_ASK_EVERY_MS);
		return false;
	}
	/* A wait that had little time to spare has not seen enough to excuse later ones. */
	if (clock_now() < starting.deadline || spare >= STARTING_MS)
		starting_note_over(&waiter->scene, waiter->target);
	return true;
}

static void ask(const struct waiter *waiter)
{
	const xcb_atom_t *atoms = waiter->scene.atoms;
	XEvent ping = { .xclient = { .type = ClientMessage,
			    .window = waiter->target->id,
			    .message_type = atoms[ATOM_WM_PROTOCOLS],
			    .format = 32,
			    .data.l = {
				atoms[ATOM_NET_WM_PING], PING_TOKEN, waiter->target->id } } };

	asked = waiter->target->id;
	XSendEvent(waiter->watch.display, asked, False, NoEventMask, &ping);
}

bool painting_is_missing(struct waiter *waiter)
{
	const struct window *target = waiter->target;

	if (target->role == ROLE_ROOT || !picture_is_one_colour(&waiter->shot.picture))
		return false;
	/* Part of a window may well be blank. All of it is so on purpose only if the program says
	 * so. */
	if (!target->answers_ping || option_given(waiter->arguments, "--no-ping"))
		return box_is_empty(waiter->region) && !json_first(waiter->shot.redactions);
	if (asked != target->id)
		ask(waiter);
	return answered != target->id;
}

void painting_note(struct waiter *waiter, const XEvent *event)
{
	if (event->type != ClientMessage || answered == asked ||
	    event->xclient.data.l[1] != PING_TOKEN ||
	    event->xclient.data.l[0] != waiter->scene.atoms[ATOM_NET_WM_PING])
		return;
	answered = asked;
	/* It has only now read that it is to paint. */
	waiter->watch.changed_at = clock_now();
}
