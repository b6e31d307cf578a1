#include "lib/x11/picture.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"

struct source {
	const struct buffer *file;
	const char *name;
	size_t at;
};

/* libpng only requires that this does not return, so no setjmp is needed. */
static noreturn void fail(png_structp png, png_const_charp message)
{
	const struct source *source = png_get_error_ptr(png);

	die(EXIT_USAGE, "bad-image", "%s is not a usable PNG: %s", source->name, message);
}

static void ignore(png_structp png, png_const_charp message)
{
	(void)png;
	(void)message;
}

static void supply(png_structp png, png_bytep bytes, size_t length)
{
	struct source *source = png_get_io_ptr(png);

	if (length > source->file->length - source->at)
		fail(png, "it is cut short");
	memcpy(bytes, source->file->data + source->at, length);
	source->at += length;
}

/* Rounds 16-bit samples down, as ImageMagick does. libpng's own two ways both differ from that. */
static void narrow(png_structp png, png_row_infop row, png_bytep samples)
{
	(void)png;
	for (size_t i = 0; row->bit_depth == 16 && i < 4 * (size_t)row->width; i++)
		samples[i] = (png_byte)((samples[2 * i] << 8 | samples[2 * i + 1]) / 257);
}

static void split_row(const uint8_t *rgba, size_t width, uint8_t *rgb, bool *opaque)
{
	for (size_t x = 0; x < width; x++) {
		memcpy(rgb + 3 * x, rgba + 4 * x, 3);
		if (opaque)
			opaque[x] = rgba[4 * x + 3] == UINT8_MAX;
	}
}

/* Only an interlaced picture needs all of its rows at once. */
static void read_rows(png_structp png, int passes, const struct picture *picture, bool *opaque)
{
	size_t width = (size_t)picture->width, step = passes > 1 ? 4 * width : 0;
	uint8_t *rgba = allocate(4 * width + step * (size_t)picture->height, 1);

	while (passes-- > 0) {
		for (size_t y = 0; y < (size_t)picture->height; y++) {
			png_read_row(png, rgba + y * step, NULL);
			if (passes == 0)
				split_row(rgba + y * step, width, picture_row(picture, (int)y),
				    opaque ? opaque + y * width : NULL);
		}
	}
	free(rgba);
}

struct picture png_decode_masked(const struct buffer *file, const char *name, bool **opaque)
{
	struct source source = { file, name, 0 };
	png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, fail, ignore);
	png_infop info = png_create_info_struct(png);

	if (!info)
		die(EXIT_SYSTEM, "system", "out of memory");
	png_set_read_fn(png, &source, supply);
	/* Only the pixels matter, and compressed text chunks can be made enormous. */
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_read_info(png, info);
	struct picture picture =
	    picture_make(png_get_image_width(png, info), png_get_image_height(png, info));

	png_set_expand(png);
	png_set_read_user_transform_fn(png, narrow);
	png_set_user_transform_info(png, NULL, 8, 4);
	png_set_gray_to_rgb(png);
	png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
	int passes = png_set_interlace_handling(png);

	png_read_update_info(png, info);
	if (png_get_rowbytes(png, info) != 4 * (size_t)picture.width)
		fail(png, "its pixel format is unknown");
	if (opaque)
		*opaque = allocate((size_t)picture.width * (size_t)picture.height, sizeof(bool));
	read_rows(png, passes, &picture, opaque ? *opaque : NULL);
	png_read_end(png, NULL);
	png_destroy_read_struct(&png, &info, NULL);
	return picture;
}

struct picture png_decode(const struct buffer *file, const char *name)
{
	return png_decode_masked(file, name, NULL);
}
