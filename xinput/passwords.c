/* Keeping what is typed into a password field out of the record, without being told to. */
#include "xinput/sender.h"

#include <X11/keysym.h>

#include "lib/base/text.h"
#include "lib/x11/nodes.h"

/* What has been taken out of the parameters, until it is known to be no password. */
static PER_COMMAND const char *key;
static PER_COMMAND cJSON *withheld;
static PER_COMMAND bool moves_on;

/* A chord with Control or Alt is a command, and F5 or Tab tells nothing. */
static bool spells_something(const struct presses *presses)
{
	for (size_t i = 0; i < presses->count; i++) {
		uint32_t keysym = presses->items[i].keysym,
			 with = i && presses->items[i - 1].joined ? presses->items[i - 1].keysym :
								    XK_Shift_L;
		bool prints = keysym >> 8 != 0xff || (keysym >= XK_KP_0 && keysym <= XK_KP_9);

		if (prints && (with == XK_Shift_L || with == XK_Shift_R))
			return true;
	}
	return false;
}

static bool leaves_its_field(const struct presses *presses)
{
	for (size_t i = 0; i + 1 < presses->count; i++)
		if (presses->items[i].keysym == XK_Tab || presses->items[i].keysym == XK_Return)
			return true;
	return false;
}

void passwords_withhold(const struct arguments *arguments, const struct request *request)
{
	if (nodes_socket(arguments) < 0 || json_true(request->parameters, "secret") ||
	    !spells_something(&request->presses))
		return;
	key = json_get(request->parameters, "keys") ? "keys" : "text";
	withheld = json_copy(json_get(request->parameters, key));
	moves_on = leaves_its_field(&request->presses);
	json_set(request->parameters, key, json_text(NULL));
	json_set_bool(request->parameters, "secret", true);
}

static bool is_harmless(const struct sender *sender)
{
	const cJSON *nodes = nodes_try_read(nodes_socket(sender->arguments));
	const struct window *listener = focus_listener(sender);
	bool any_password = false, elsewhere = false;

	json_each (node, nodes) {
		bool password = text_equal(json_string(node, "role"), "password text");

		if (password && node_has_state(node, "focused"))
			return false;
		any_password |= password;
		elsewhere |= node_has_state(node, "focused") &&
		    json_integer(node, "depth", 0) > 0 && listener &&
		    node_locate(node, &sender->scene).window == listener;
	}
	return nodes && (!any_password || (elsewhere && !moves_on));
}

cJSON *passwords_disclose(const struct sender *sender)
{
	if (!withheld || !is_harmless(sender))
		return NULL;
	cJSON *disclosed = json_object();

	json_set(disclosed, key, withheld);
	json_set_bool(disclosed, "secret", false);
	withheld = NULL;
	return disclosed;
}

bool passwords_are_possible(void)
{
	return withheld != NULL;
}
