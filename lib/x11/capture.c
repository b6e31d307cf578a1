#include "lib/x11/capture.h"

#include <stdlib.h>
#include <sys/param.h>

#include "lib/base/die.h"
#include "lib/x11/connection.h"
#include "lib/x11/framebuffer.h"
#include "lib/x11/pixels.h"

/* Strips that fit the socket's buffer, so that the server fills one while we convert another. */
enum { STRIP_BYTES = 96 << 10, IN_FLIGHT = 2 };
/* A large screen is not to be in our memory twice over. */
enum { STRIPS_HELD = 80 };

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

/* Filling a picture from a box of a screen, a strip at a time. */
struct transfer {
	const struct scene *scene;
	int screen;
	struct box box;
	int rows; /* of a whole strip */
	struct pixel_format format;
	struct picture picture;
	struct hasher *hasher;
};

static struct box strip_box(const struct transfer *transfer, int top)
{
	struct box box = transfer->box;

	return (struct box){ box.x, box.y + top, box.width, MIN(transfer->rows, box.height - top) };
}

static void take_strip(const struct transfer *transfer, struct strip strip, int top)
{
	const struct picture *picture = &transfer->picture;
	int rows = strip_box(transfer, top).height;

	for (int y = 0; y < rows; y++)
		pixels_to_rgb(&transfer->format, strip.pixels + (size_t)y * strip.stride,
		    (size_t)picture->width, picture_row(picture, top + y));
	if (transfer->hasher)
		hasher_add(transfer->hasher, picture_row(picture, top),
		    picture_stride(picture) * (size_t)rows);
}

static xcb_get_image_cookie_t ask_for(
    const struct transfer *transfer, struct box box, uint8_t form, uint32_t planes)
{
	return xcb_get_image(transfer->scene->connection, form,
	    transfer->scene->roots[transfer->screen].id, (int16_t)box.x, (int16_t)box.y,
	    (uint16_t)box.width, (uint16_t)box.height, planes);
}

static xcb_get_image_reply_t *await_reply(
    const struct transfer *transfer, xcb_get_image_cookie_t cookie, size_t least_bytes)
{
	xcb_connection_t *connection = transfer->scene->connection;
	xcb_get_image_reply_t *reply = xcb_get_image_reply(connection, cookie, NULL);

	connection_check(connection);
	if (!reply || (size_t)xcb_get_image_data_length(reply) < least_bytes)
		die(EXIT_REFUSED, "rejected", "the X server refused to give its pixels");
	return reply;
}

/*
 * The server paints translucent windows onto the root only once it has begun a GetImage reply, and
 * a damage event that this causes lands in the middle of the pixels. A reply of no planes has no
 * middle.
 */
static xcb_get_image_cookie_t flush_painting(const struct transfer *transfer)
{
	return ask_for(transfer, transfer->box, XCB_IMAGE_FORMAT_XY_PIXMAP, 0);
}

static void read_socket(const struct transfer *transfer)
{
	xcb_connection_t *connection = transfer->scene->connection;
	size_t width = transfer->format.size * (size_t)transfer->box.width;
	int rows = transfer->rows, strips = (transfer->box.height + rows - 1) / rows;
	xcb_get_image_cookie_t cookies[IN_FLIGHT] = { 0 };

	xcb_discard_reply(connection, flush_painting(transfer).sequence);
	for (int asked = 0, taken = 0; taken < strips; taken++) {
		for (; asked < strips && asked < taken + IN_FLIGHT; asked++) {
			cookies[asked % IN_FLIGHT] =
			    ask_for(transfer, strip_box(transfer, asked * rows),
				XCB_IMAGE_FORMAT_Z_PIXMAP, UINT32_MAX);
			if (asked == strips - 1)
				capture_thaw(transfer->scene);
		}
		xcb_flush(connection);
		size_t height = (size_t)strip_box(transfer, taken * rows).height;
		xcb_get_image_reply_t *reply =
		    await_reply(transfer, cookies[taken % IN_FLIGHT], width * height);

		take_strip(transfer,
		    (struct strip){ xcb_get_image_data(reply),
			(size_t)xcb_get_image_data_length(reply) / height },
		    taken * rows);
		free(reply);
	}
}

/* The reply shows that the server is frozen, and has drawn all that it was asked to. */
static void read_file_of_screen(const struct transfer *transfer)
{
	free(await_reply(transfer, flush_painting(transfer), 0));
	struct strip all = framebuffer_view(transfer->screen, transfer->box, transfer->format.size);

	for (int top = 0, taken = 1; top < transfer->box.height; top += transfer->rows, taken++) {
		take_strip(transfer,
		    (struct strip){ all.pixels + (size_t)top * all.stride, all.stride }, top);
		if (taken % STRIPS_HELD == 0)
			framebuffer_let_go(transfer->screen);
	}
	capture_thaw(transfer->scene);
}

struct picture capture_pixels(
    const struct scene *scene, const struct window *target, struct view view, struct hasher *hasher)
{
	struct box box = box_shift(view.shown, target->area.x, target->area.y);
	struct transfer transfer = { scene, target->screen, box,
		MAX(1, STRIP_BYTES / (4 * box.width)),
		.format = read_format(scene->connection, scene_screen(scene, target->screen)),
		.picture = picture_reserve(box.width, box.height), .hasher = hasher };

	(framebuffer_is_open(target->screen) ? read_file_of_screen : read_socket)(&transfer);
	return transfer.picture;
}
