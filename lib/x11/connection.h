/* What every X tool does to reach its server. */
#pragma once

#include <stdint.h>
#include <xcb/xcb.h>

#include "lib/base/confine.h"
#include "lib/base/options.h"

enum { X_TIMEOUT_MS = 10000, WINDOW_WAIT_MS = 5000 };

/* --timeout in milliseconds, or the fallback. 0 asks for no waiting, so work gets the fallback. */
int64_t connection_timeout(const struct arguments *arguments, int64_t fallback);
/* Whether the caller wants a refusal rather than any wait: --timeout 0, or --at-once. */
bool connection_is_hurried(const struct arguments *arguments);
/* How long to wait for a target that is not there yet. The work's own time begins after that. */
int64_t connection_patience(const struct arguments *arguments);
/* Opens the socket to $DISPLAY, and confines the tool. Only the first call does anything. */
void connection_prepare(const struct confinement *confinement);
/* The same for a resident, which needs those calls too. Returns the socket. */
int connection_prepare_resident(unsigned int calls);
/*
 * Prepares, if need be, with nothing allowed. Makes the handshake, waits for the recorder to give
 * us the turn, and starts the watchdog.
 */
xcb_connection_t *connection_open(int64_t milliseconds);
/* Starts the watchdog anew. */
void connection_limit_time(int64_t milliseconds);
/* All in one round trip. */
void connection_intern(
    xcb_connection_t *connection, const char *const *names, size_t count, xcb_atom_t *atoms);

_Noreturn void connection_refused(void);
_Noreturn void connection_lost(void);
/* Called first by connection_lost(). It may exit in its own way. */
void connection_on_loss(void (*handler)(void));
/* Dies if the server has gone, which explains any missing reply. */
void connection_check(xcb_connection_t *connection);
