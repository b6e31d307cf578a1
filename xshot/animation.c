#include "xshot/animation.h"

#include <string.h>
#include <zlib.h>

#include "lib/base/die.h"
#include "xshot/png-chunk.h"

/* By this, xwitness report knows an animation that it may replace. */
#define SOFTWARE "Software\0xwitness animation"

enum { BACKGROUND = 0x30, MILLISECONDS = 1000 };

struct film {
	struct buffer out;
	size_t sequence;
	int frame_ms;
};

static void append_control(struct film *film, struct box box)
{
	const uint8_t timing[6] = { (uint8_t)(film->frame_ms >> 8), (uint8_t)film->frame_ms,
		MILLISECONDS >> 8, MILLISECONDS & 255 };
	const int words[] = { (int)film->sequence++, box.width, box.height, box.x, box.y };
	struct buffer control = { 0 };

	for (size_t i = 0; i < LENGTH(words); i++)
		png_append_word(&control, (size_t)words[i]);
	buffer_append(&control, timing, sizeof(timing));
	png_append_chunk(&film->out, "fcTL", control.data, control.length);
	free(control.data);
}

/* The first frame is the ordinary picture too, which a viewer shows if it cannot animate. */
static void append_frame(struct film *film, const struct picture *canvas, struct box box)
{
	bool first = film->sequence == 0;
	struct buffer rows = { 0 }, data = { 0 };

	append_control(film, box);
	for (int y = box.y; y < box.y + box.height; y++) {
		buffer_append(&rows, "", 1);
		buffer_append(&rows, picture_row(canvas, y) + 3 * box.x, 3 * (size_t)box.width);
	}
	uLongf length = compressBound(rows.length);
	uint8_t *deflated = allocate(length, 1);

	if (compress(deflated, &length, (const uint8_t *)rows.data, rows.length) != Z_OK)
		die(EXIT_SYSTEM, "system", "cannot compress the picture");
	if (!first)
		png_append_word(&data, film->sequence++);
	buffer_append(&data, deflated, length);
	png_append_chunk(&film->out, first ? "IDAT" : "fdAT", data.data, data.length);
	free(rows.data);
	free(deflated);
	free(data.data);
}

static struct box largest(const struct buffer *files, const char *const *names, size_t count)
{
	struct box all = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct picture picture = png_decode(&files[i], names[i]);

		all = box_union(all, picture_box(&picture));
		free(picture.rgb);
	}
	return all;
}

struct buffer animation_encode(
    const struct buffer *files, const char *const *names, size_t count, int frame_ms)
{
	struct box whole = largest(files, names, count);
	struct film film = { .frame_ms = frame_ms };
	struct picture before = { 0 };
	struct buffer control = { 0 };

	png_append_header(&film.out, whole.width, whole.height, 8, false);
	png_append_word(&control, count);
	png_append_word(&control, 0);
	png_append_chunk(&film.out, "acTL", control.data, control.length);
	png_append_chunk(&film.out, "tEXt", SOFTWARE, sizeof(SOFTWARE) - 1);
	for (size_t i = 0; i < count; i++) {
		struct picture picture = png_decode(&files[i], names[i]),
			       canvas = picture_make(whole.width, whole.height);

		memset(canvas.rgb, BACKGROUND, picture_stride(&canvas) * (size_t)canvas.height);
		picture_paste(&canvas, &picture, 0, 0);
		struct box change = i ? picture_difference(&before, &canvas) : whole;

		/* A frame cannot be empty. */
		append_frame(
		    &film, &canvas, box_is_empty(change) ? (struct box){ 0, 0, 1, 1 } : change);
		free(picture.rgb);
		free(before.rgb);
		before = canvas;
	}
	png_append_chunk(&film.out, "IEND", "", 0);
	return film.out;
}
