/* A look at a display: its screens, and the top-level windows that a person could see. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <xcb/xcb.h>

#include "lib/base/box.h"

enum atom {
	ATOM_WM_STATE,
	ATOM_WM_PROTOCOLS,
	ATOM_WM_DELETE_WINDOW,
	ATOM_WM_TAKE_FOCUS,
	ATOM_WM_CLIENT_LEADER,
	ATOM_INTERP_REGISTRY,
	ATOM_MOTIF_WM_HINTS,
	ATOM_UTF8_STRING,
	ATOM_COMPOUND_TEXT,
	ATOM_NET_WM_SYNC_REQUEST,
	ATOM_NET_WM_NAME,
	ATOM_NET_WM_PING,
	ATOM_NET_WM_WINDOW_TYPE,
	ATOM_NET_WM_STATE,
	ATOM_STATE_MODAL,
	ATOM_STATE_SKIP_TASKBAR,
	ATOM_NET_ACTIVE_WINDOW,
	ATOM_TYPE_NORMAL,
	ATOM_TYPE_DIALOG,
	ATOM_TYPE_DESKTOP,
	ATOM_TYPE_DOCK,
	ATOM_TYPE_SPLASH,
	ATOM_NET_MOVERESIZE_WINDOW,
	ATOM_EDITRES,
	ATOM_EDITRES_COMMAND,
	ATOM_LAST_CLICK,
	ATOM_READY,
	ATOM_UNBLOCKED,
	ATOM_CLOCK,
	ATOM_COUNT
};

/* What a window says of itself. A profile's rules may give it another kind. */
enum role { ROLE_MAIN, ROLE_DIALOG, ROLE_POPUP, ROLE_OTHER, ROLE_ROOT };

struct window {
	uint32_t id;
	uint32_t frame; /* the child of the root: id itself, unless a manager has framed it */
	uint32_t owner; /* the window that it is transient for, or 0 */
	int screen;
	struct box area;    /* the client area, in the screen's coordinates */
	struct box outline; /* with border and frame */
	enum role role;
	bool managed; /* for a root: it has a window manager */
	bool answers_ping, accepts_delete;
	bool modal; /* by its own word, which not every toolkit gives */
	/* The ICCCM's globally active model: it is offered the focus, and sets that itself. */
	bool takes_own_focus;
	/* It paints in step with a manager, as the toolkits do that act on events and do not poll.
	 */
	bool event_driven;
	/* In Motif's hints. Swing, Mono and Motif do; the libraries for games name only
	 * decorations. */
	bool names_functions;
	bool skips_taskbar;
	bool ready;	     /* it has been seen to finish starting; see calm.h */
	char *title, *class; /* valid UTF-8, chosen by the guest; NULL if it has none */
	const char *kind;    /* see target_classify() */
};

/* Starts zeroed, but for the connection. */
struct scene {
	xcb_connection_t *connection;
	/* If set, the connection gets an event for anything that could change the scene. */
	bool watch;
	struct buffer *watched; /* if set, it gets the id of each window that is listened to */
	xcb_atom_t atoms[ATOM_COUNT];
	uint32_t client_mask; /* the bits of an id that say which client made it */

	int screen_count;
	struct window *roots;
	size_t count;
	struct window *windows; /* screen by screen, from the bottom of the stack to the top */
};

/* Looks afresh. Earlier pointers into the scene become invalid. */
void scene_read(struct scene *scene);
/* Sets watch in a scene that has been read. It takes full effect with the next look. */
void scene_watch(struct scene *scene);
const xcb_screen_t *scene_screen(const struct scene *scene, int number);
