/* Lets the fixture's scripts know, by a line of output, that a frame is on the screen. */
#pragma once

#include <gtk/gtk.h>
#include <stdio.h>

static gboolean say_drawn(void)
{
	gdk_display_sync(gdk_display_get_default());
	puts("drawn");
	fflush(stdout);
	return G_SOURCE_REMOVE;
}

/* From a draw handler, whose work reaches the server only after it returns. */
static void announce_drawn(void)
{
	g_idle_add(G_SOURCE_FUNC(say_drawn), NULL);
}
