/* Keys that are held during a gesture, within the one action, so that none can be left down. */
#include "xinput/sender.h"

#include <X11/keysym.h>

#include "lib/base/die.h"
#include "lib/x11/presses.h"

static PER_COMMAND KeyCode codes[2 * CHORD_LIMIT];
static PER_COMMAND size_t count;

void hold_prepare(struct sender *sender, const struct presses *presses)
{
	const struct keymap *keymap = presses->count ? keymap_read(sender->display) : NULL;

	for (size_t i = 0; i < presses->count; i++) {
		const struct stroke *stroke = keymap_find(keymap, presses->items[i].keysym),
				    *shift = keymap_find(keymap, XK_Shift_L);

		if (!stroke || stroke->group || !shift)
			die(EXIT_REFUSED, "untypeable", "a key of --hold is not on the keyboard");
		if (stroke->shifted)
			codes[count++] = shift->code;
		codes[count++] = stroke->code;
	}
}

void hold_move(struct sender *sender, bool down)
{
	for (size_t i = 0; i < count; i++) {
		KeyCode code = codes[down ? i : count - 1 - i];

		if (!held_needs_key(code))
			sender_key(sender, code, down);
	}
}
