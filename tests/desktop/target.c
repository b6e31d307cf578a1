/*
 * The desktop fixture's target: a GTK 3 window with an anchor, a sensitive patch, an entry, a
 * password field and a button. It counts the input that it gets in ./events, and on Commit writes
 * to ./result.json the digests of what it has itself seen.
 */
#include <gtk/gtk.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/desktop/drawn.h"

/* The script and the profile rely on these places and colours. */
static const GdkRectangle anchor = { 20, 20, 80, 40 }, patch = { 120, 20, 160, 40 };

static void fill(cairo_t *canvas, const GdkRectangle *box, const char *name)
{
	GdkRGBA colour;

	gdk_rgba_parse(&colour, name);
	gdk_cairo_set_source_rgba(canvas, &colour);
	gdk_cairo_rectangle(canvas, box);
	cairo_fill(canvas);
}

static gboolean draw(GtkWidget *widget, cairo_t *canvas)
{
	(void)widget;
	fill(canvas, &anchor, "#00a040");
	fill(canvas, &patch, "#fe01fd");
	announce_drawn();
	return FALSE;
}

static void count_event(GdkEvent *event, gpointer events)
{
	if (event->type == GDK_KEY_PRESS || event->type == GDK_BUTTON_PRESS ||
	    event->type == GDK_MOTION_NOTIFY) {
		fprintf(events, "%d\n", event->type);
		fflush(events);
	}
	gtk_main_do_event(event);
}

static char *digest(const char *text)
{
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text ? text : "", -1);
}

static char *contents(const char *path)
{
	char *text = NULL;

	if (!g_file_get_contents(path, &text, NULL, NULL))
		exit(1);
	return text;
}

static GString *browser_libraries(void)
{
	GString *found = g_string_new("");
	const char *maps = contents("/proc/self/maps");
	const char *const engines[] = { "webkit", "chrom", "libxul", "libcef", "WebEngine" };

	for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
		if (strstr(maps, engines[i]))
			g_string_append_printf(
			    found, "%s\"%s\"", found->len ? ", " : "", engines[i]);
	return found;
}

static void commit(GtkButton *button, GtkEntry *entry)
{
	const char *clipboard =
	    gtk_clipboard_wait_for_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD));
	const char *result = g_strdup_printf(
	    "{\"source_sha256\": \"%s\", \"pasted_sha256\": \"%s\", \"clipboard_sha256\": \"%s\",\n"
	    " \"toolkit\": \"GTK %u.%u.%u\", \"browser_libraries\": [%s]}\n",
	    digest(contents("source.txt")), digest(gtk_entry_get_text(entry)), digest(clipboard),
	    gtk_get_major_version(), gtk_get_minor_version(), gtk_get_micro_version(),
	    browser_libraries()->str);

	if (!g_file_set_contents("result.json", result, -1, NULL))
		exit(1);
	gtk_window_set_title(
	    GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(button))), "Fixture target: committed");
}

/* A paste takes a round trip to the owner. The title tells when it is in. */
static void note_paste(GtkWidget *entry)
{
	gtk_window_set_title(GTK_WINDOW(gtk_widget_get_toplevel(entry)), "Fixture target: pasted");
}

static GtkWidget *place(GtkWidget *layout, GtkWidget *widget, int y, const char *name)
{
	gtk_widget_set_size_request(widget, 360, 50);
	gtk_fixed_put(GTK_FIXED(layout), widget, 20, y);
	atk_object_set_name(gtk_widget_get_accessible(widget), name);
	return widget;
}

int main(int argc, char **argv)
{
	gtk_init(&argc, &argv);
	GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL), *layout = gtk_fixed_new();
	GtkWidget *password = place(layout, gtk_entry_new(), 80, "Password");
	GtkWidget *entry = place(layout, gtk_entry_new(), 140, "Paste here");
	GtkWidget *button = place(layout, gtk_button_new_with_label("Commit"), 200, "Commit");
	FILE *events = fopen("events", "w");

	if (!events)
		return 1;
	gdk_event_handler_set(count_event, events, NULL);
	gtk_entry_set_visibility(GTK_ENTRY(password), FALSE);
	gtk_window_set_title(GTK_WINDOW(window), "Fixture target");
	atk_object_set_name(gtk_widget_get_accessible(window), "Fixture target");
	gtk_window_set_default_size(GTK_WINDOW(window), 400, 270);
	gtk_window_move(GTK_WINDOW(window), 60, 40);
	gtk_container_add(GTK_CONTAINER(window), layout);
	g_signal_connect(layout, "draw", G_CALLBACK(draw), NULL);
	g_signal_connect(entry, "changed", G_CALLBACK(note_paste), NULL);
	g_signal_connect(button, "clicked", G_CALLBACK(commit), entry);
	gtk_widget_show_all(window);
	gtk_main();
	return 0;
}
