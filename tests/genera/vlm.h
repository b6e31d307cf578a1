/* A stand-in for the Virtual Lisp Machine: see vlm.c. */
#pragma once

#include <X11/Xlib.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>

#include "lib/base/die.h"
#include "lib/base/memory.h"

#define give_up(...) die(EXIT_REFUSED, "stand-in", __VA_ARGS__)

enum { REQUEST_SIZE = 58 };

/* Whether $STAND_IN names this departure from the real one's behaviour. */
bool misbehaves(const char *how);

/* What the argument -network says. */
struct network {
	char device[16];
	struct in_addr own, mask, gateway;
};

struct network network_read(const char *argument);
void make_time_request(const struct network *network, unsigned char frame[REQUEST_SIZE]);
void network_boot(const struct network *network);

/* The whole request: the rows of live, with the keys that Genera adds in front of them. */
struct buffer make_map_request(Display *display, const XModifierKeymap *live);
/* The mask of the row that has the key with that keysym; or 0. */
unsigned int modifier_of(Display *display, const XModifierKeymap *live, KeySym keysym);

/* The window is the debugger's until Lisp runs. */
void cold_load_open(const char *display, const char *geometry, struct in_addr own);
void cold_load_note_lisp(void);
void console_open(const char *display, const char *geometry);
/* Handles X events until the descriptor is readable. */
void console_run(int until);
