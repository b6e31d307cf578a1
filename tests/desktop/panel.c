/* panel TITLE COLOUR X Y WIDTH HEIGHT: a GTK 3 window of one colour. */
#include <gtk/gtk.h>

#include "tests/desktop/drawn.h"

static gboolean draw(GtkWidget *widget, cairo_t *canvas, const GdkRGBA *colour)
{
	(void)widget;
	gdk_cairo_set_source_rgba(canvas, colour);
	cairo_paint(canvas);
	announce_drawn();
	return TRUE;
}

int main(int argc, char **argv)
{
	GdkRGBA colour;
	int box[4];

	gtk_init(&argc, &argv);
	if (argc != 7 || !gdk_rgba_parse(&colour, argv[2]))
		return 100;
	for (int i = 0; i < 4; i++)
		box[i] = (int)g_ascii_strtoll(argv[3 + i], NULL, 10);
	GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL), *area = gtk_drawing_area_new();

	gtk_window_set_title(GTK_WINDOW(window), argv[1]);
	gtk_window_move(GTK_WINDOW(window), box[0], box[1]);
	gtk_window_set_default_size(GTK_WINDOW(window), box[2], box[3]);
	gtk_container_add(GTK_CONTAINER(window), area);
	g_signal_connect(area, "draw", G_CALLBACK(draw), &colour);
	g_signal_connect(window, "destroy", gtk_main_quit, NULL);
	gtk_widget_show_all(window);
	gtk_main();
	return 0;
}
