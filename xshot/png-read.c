#include "xshot/picture.h"

#include <png.h>
#include <string.h>

#include "lib/die.h"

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
	for (size_t i = 0; row->bit_depth == 16 && i < 3 * (size_t)row->width; i++)
		samples[i] = (png_byte)((samples[2 * i] << 8 | samples[2 * i + 1]) / 257);
}

struct picture png_decode(const struct buffer *file, const char *name)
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
	png_set_user_transform_info(png, NULL, 8, 3);
	png_set_gray_to_rgb(png);
	png_set_strip_alpha(png);
	int passes = png_set_interlace_handling(png);

	png_read_update_info(png, info);
	if (png_get_rowbytes(png, info) != picture_stride(&picture))
		fail(png, "its pixel format is unknown");
	while (passes-- > 0)
		for (int y = 0; y < picture.height; y++)
			png_read_row(png, picture_row(&picture, y), NULL);
	png_read_end(png, NULL);
	png_destroy_read_struct(&png, &info, NULL);
	return picture;
}
