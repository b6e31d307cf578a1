/* PNG with libpng alone, for builds without accelerators. */
#include "xshot/palette.h"

#include <png.h>

#include "lib/base/die.h"

static noreturn void fail(png_structp png, png_const_charp message)
{
	(void)png;
	die(EXIT_SYSTEM, "system", "cannot encode the picture: %s", message);
}

static void append(png_structp png, png_bytep bytes, size_t length)
{
	buffer_append(png_get_io_ptr(png), bytes, length);
}

static void flush(png_structp png)
{
	(void)png;
}

struct buffer png_encode_with(const struct picture *picture, struct worker *worker)
{
	(void)worker;
	struct png_rows rows = palette_reduce(picture);
	struct buffer out = { 0 };
	png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL);
	png_infop info = png_create_info_struct(png);

	if (!info)
		fail(png, "out of memory");
	png_set_write_fn(png, &out, append, flush);
	png_set_compression_level(png, 2);
	png_set_filter(png, 0, rows.colour_count ? PNG_FILTER_NONE : PNG_FILTER_UP);
	png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
	    rows.depth, rows.colour_count ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGB,
	    PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
	if (rows.colour_count)
		png_set_PLTE(png, info, (png_const_colorp)rows.colours, (int)rows.colour_count);
	png_write_info(png, info);
	for (size_t y = 0; y < (size_t)picture->height; y++)
		png_write_row(png, rows.bytes + y * rows.stride);
	png_write_end(png, NULL);
	png_destroy_write_struct(&png, &info);
	palette_free(&rows);
	return out;
}
