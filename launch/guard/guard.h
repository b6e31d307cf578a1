/* xvfb-guard's checks. Each adds what it observed to facts, or dies. */
#pragma once

#include <sys/types.h>
#include <xcb/xcb.h>

#include "lib/base/die.h"
#include "lib/base/json.h"
#include "lib/session/keysyms.h"
#include "lib/x11/dial.h"

#define guard_fail(...) die(EXIT_REFUSED, "x-check-failed", __VA_ARGS__)

/* These two need no X connection. */
void guard_no_tcp(cJSON *facts, const char *socket);
/* It uses up two sockets that are connected to the server. */
void guard_cookie_required(cJSON *facts, const int sockets[2]);

bool guard_has_extension(xcb_connection_t *connection, const char *name);
/* Tries the cookie on the spare line, and writes it to output as an Xauthority file. */
void guard_make_untrusted_cookie(
    cJSON *facts, xcb_connection_t *connection, struct line *spare, int output);

/* For each keycode, the row that it is to be in, or -1; and which rows are given. */
struct modifier_wish {
	int rows[256];
	unsigned int given;
};

/* From values like mod2=113,77. */
struct modifier_wish guard_read_modifiers(const struct list *values);
void guard_set_modifiers(
    cJSON *facts, xcb_connection_t *connection, const struct modifier_wish *wish);

struct keymap_wish {
	bool given[256];
	uint32_t keysyms[256][KEYMAP_LEVELS];
};

/* From values like 64=Alt_L,Meta_L. */
struct keymap_wish guard_read_keymap(const struct list *values);
void guard_set_keymap(cJSON *facts, xcb_connection_t *connection, const struct keymap_wish *wish);

/* A reply, or death: a server that does not answer has not passed. */
NEVER_NULL void *guard_reply(void *reply);
