#include "lib/x11/capture.h"

#include <stdlib.h>
#include <sys/param.h>

#include "lib/base/die.h"
#include "lib/x11/connection.h"
#include "lib/x11/pixels.h"

/* Strips that fit the socket's buffer, so that the server fills one while we convert another. */
enum { STRIP_BYTES = 96 << 10, IN_FLIGHT = 2 };

struct view capture_view(const struct scene *scene, const struct window *target, struct box region)
{
	struct box whole = { 0, 0, target->area.width, target->area.height };
	struct box screen =
	    box_shift(scene->roots[target->screen].area, -target->area.x, -target->area.y);
	struct view view = { .wanted = box_is_empty(region) ? whole : region };

	if (!box_equal(box_intersect(view.wanted, whole), view.wanted))
		die(EXIT_USAGE, "outside-window", "the region %s is not inside %s, which is %dx%d",
		    box_wording(region), window_wording(target), whole.width, whole.height);
	view.shown = box_intersect(view.wanted, screen);
	if (box_is_empty(view.shown))
		die(EXIT_REFUSED, "off-screen",
		    "that part of %s is off the screen; move the window", window_wording(target));
	return view;
}

void capture_freeze(const struct scene *scene)
{
	xcb_grab_server(scene->connection);
}

void capture_thaw(const struct scene *scene)
{
	xcb_ungrab_server(scene->connection);
	xcb_flush(scene->connection);
}

static const xcb_visualtype_t *root_visual(const xcb_screen_t *screen)
{
	for (xcb_depth_iterator_t depths = xcb_screen_allowed_depths_iterator(screen); depths.rem;
	     xcb_depth_next(&depths))
		for (xcb_visualtype_iterator_t visuals = xcb_depth_visuals_iterator(depths.data);
		     visuals.rem; xcb_visualtype_next(&visuals))
			if (visuals.data->visual_id == screen->root_visual)
				return visuals.data;
	return NULL;
}

/* The colours as a monitor would show them: those of the map that is installed now. */
static void read_table(
    xcb_connection_t *connection, const xcb_screen_t *screen, uint32_t count, uint8_t (*table)[3])
{
	xcb_list_installed_colormaps_reply_t *installed = xcb_list_installed_colormaps_reply(
	    connection, xcb_list_installed_colormaps(connection, screen->root), NULL);
	xcb_colormap_t map = installed && installed->cmaps_len ?
	    xcb_list_installed_colormaps_cmaps(installed)[0] :
	    screen->default_colormap;
	uint32_t pixels[256];

	for (uint32_t i = 0; i < count; i++)
		pixels[i] = i;
	xcb_query_colors_reply_t *reply = xcb_query_colors_reply(
	    connection, xcb_query_colors(connection, map, count, pixels), NULL);

	if (!reply || reply->colors_len != count)
		die(EXIT_REFUSED, "unsupported", "cannot read the screen's colour map");
	for (uint32_t i = 0; i < count; i++) {
		xcb_rgb_t colour = xcb_query_colors_colors(reply)[i];

		table[i][0] = (uint8_t)(colour.red >> 8);
		table[i][1] = (uint8_t)(colour.green >> 8);
		table[i][2] = (uint8_t)(colour.blue >> 8);
	}
	free(reply);
	free(installed);
}

static struct pixel_format read_format(xcb_connection_t *connection, const xcb_screen_t *screen)
{
	static uint8_t table[256][3];
	const xcb_setup_t *setup = xcb_get_setup(connection);
	const xcb_visualtype_t *visual = root_visual(screen);
	struct pixel_format format = { .big_endian =
					   setup->image_byte_order == XCB_IMAGE_ORDER_MSB_FIRST };

	for (int i = 0; i < setup->pixmap_formats_len; i++)
		if (xcb_setup_pixmap_formats(setup)[i].depth == screen->root_depth)
			format.size = xcb_setup_pixmap_formats(setup)[i].bits_per_pixel / 8;
	if (!visual || format.size < 1 || format.size > 4)
		die(EXIT_REFUSED, "unsupported", "a screen of depth %d cannot be captured",
		    screen->root_depth);
	format.masks[0] = visual->red_mask;
	format.masks[1] = visual->green_mask;
	format.masks[2] = visual->blue_mask;
	if (format.size == 1) {
		read_table(connection, screen, 1U << MIN(screen->root_depth, 8), table);
		format.table = (const uint8_t(*)[3])table;
	}
	return format;
}

static void take_strip(const struct scene *scene, xcb_get_image_cookie_t cookie,
    const struct pixel_format *format, const struct picture *picture, int top, int rows)
{
	xcb_get_image_reply_t *strip = xcb_get_image_reply(scene->connection, cookie, NULL);
	size_t stride = strip ? (size_t)xcb_get_image_data_length(strip) / (size_t)rows : 0;

	connection_check(scene->connection);
	if (stride < format->size * (size_t)picture->width)
		die(EXIT_REFUSED, "rejected", "the X server refused to give its pixels");
	for (int y = 0; y < rows; y++)
		pixels_to_rgb(format, xcb_get_image_data(strip) + (size_t)y * stride,
		    (size_t)picture->width, picture_row(picture, top + y));
	free(strip);
}

/*
 * The server paints translucent windows onto the root only once it has begun a GetImage reply, and
 * a damage event that this causes lands in the middle of the pixels. A reply of no planes has no
 * middle.
 */
static void flush_painting(xcb_connection_t *connection, xcb_window_t root, struct box box)
{
	xcb_discard_reply(connection,
	    xcb_get_image(connection, XCB_IMAGE_FORMAT_XY_PIXMAP, root, (int16_t)box.x,
		(int16_t)box.y, (uint16_t)box.width, (uint16_t)box.height, 0)
		.sequence);
}

struct picture capture_pixels(
    const struct scene *scene, const struct window *target, struct view view, struct hasher *hasher)
{
	const xcb_screen_t *screen = scene_screen(scene, target->screen);
	struct pixel_format format = read_format(scene->connection, screen);
	struct box box = box_shift(view.shown, target->area.x, target->area.y);
	struct picture picture = picture_reserve(box.width, box.height);
	int rows = MAX(1, STRIP_BYTES / (4 * box.width)), strips = (box.height + rows - 1) / rows;
	xcb_get_image_cookie_t cookies[IN_FLIGHT] = { 0 };

	flush_painting(scene->connection, screen->root, box);
	for (int asked = 0, taken = 0; taken < strips; taken++) {
		for (; asked < strips && asked < taken + IN_FLIGHT; asked++) {
			cookies[asked % IN_FLIGHT] = xcb_get_image(scene->connection,
			    XCB_IMAGE_FORMAT_Z_PIXMAP, screen->root, (int16_t)box.x,
			    (int16_t)(box.y + asked * rows), (uint16_t)box.width,
			    (uint16_t)MIN(rows, box.height - asked * rows), UINT32_MAX);
			if (asked == strips - 1)
				capture_thaw(scene);
		}
		int top = taken * rows, height = MIN(rows, box.height - top);

		xcb_flush(scene->connection);
		take_strip(scene, cookies[taken % IN_FLIGHT], &format, &picture, top, height);
		if (hasher)
			hasher_advance(
			    hasher, picture.rgb, picture_stride(&picture) * (size_t)(top + height));
	}
	return picture;
}
