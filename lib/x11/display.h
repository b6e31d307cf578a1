/* An Xlib connection, for the tools that need its extensions or its events. */
#pragma once

#include <X11/Xlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <xcb/xcb.h>

/* As connection_open(). Protocol errors are counted, not fatal. */
Display *display_open(int64_t milliseconds);
/* The same for an open connection. If that was not made by display_open(), xcb keeps its events. */
Display *display_of(xcb_connection_t *connection);
/* True once if opening that has cost events, which xcb will then never give. */
bool display_took_events(void);
/* Waits until the server has handled everything. False if any request failed since last time. */
bool display_sync(Display *display);
/* The same, but without a round trip if the last request has been answered. */
bool display_catch_up(Display *display);

enum display_wake { WOKE_EVENT, WOKE_DESCRIPTOR, WOKE_DEADLINE };

/* Takes the next event, unless the other descriptor (or -1) or the deadline comes first. */
enum display_wake display_next_event(Display *display, int other, int64_t deadline, XEvent *event);
/* Waits for the server, and drops every event and error that has come. */
void display_forget(Display *display);
