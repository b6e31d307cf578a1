/* PNG with ISA-L's deflate, which is several times quicker than zlib at much the same size. */
#include "xshot/palette.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/base/die.h"
#include "xshot/png-chunk.h"

enum { FILTER_NONE = 0, FILTER_UP = 2, BLOCK = 256 << 10 };

/* In fixed steps, which compilers turn into vector instructions at -O2. */
static void subtract(uint8_t *restrict out, const uint8_t *restrict row,
    const uint8_t *restrict above, size_t length)
{
	size_t at = 0;

	for (; at + 16 <= length; at += 16)
		for (size_t i = 0; i < 16; i++)
			out[at + i] = (uint8_t)(row[at + i] - above[at + i]);
	for (; at < length; at++)
		out[at] = (uint8_t)(row[at] - above[at]);
}

static void filter_row(uint8_t *out, const struct png_rows *rows, size_t y)
{
	const uint8_t *row = rows->bytes + y * rows->stride;

	/* Differences between indices mean nothing, and spoil the matches between glyphs. */
	out[0] = y == 0 || rows->colour_count ? FILTER_NONE : FILTER_UP;
	if (out[0] == FILTER_NONE)
		memcpy(out + 1, row, rows->stride);
	else
		subtract(out + 1, row, row - rows->stride, rows->stride);
}

static void deflate_block(struct buffer *out, struct isal_zstream *stream)
{
	static uint8_t deflated[BLOCK];

	do {
		stream->next_out = deflated;
		stream->avail_out = sizeof(deflated);
		if (isal_deflate(stream) != COMP_OK)
			die(EXIT_SYSTEM, "system", "cannot compress the picture");
		if (stream->avail_out < sizeof(deflated))
			png_append_chunk(
			    out, "IDAT", deflated, sizeof(deflated) - stream->avail_out);
	} while (stream->end_of_stream ? stream->internal_state.state != ZSTATE_END :
					 stream->avail_in > 0);
}

struct buffer png_encode(const struct picture *picture)
{
	static struct isal_zstream stream;
	static uint8_t tables[ISAL_DEF_LVL1_DEFAULT], filtered[BLOCK];
	struct png_rows rows = palette_reduce(picture);
	struct buffer out = { 0 };

	png_append_header(
	    &out, picture->width, picture->height, (int)rows.depth, rows.colour_count > 0);
	if (rows.colour_count)
		png_append_chunk(&out, "PLTE", rows.colours, 3 * rows.colour_count);
	isal_deflate_init(&stream);
	stream.gzip_flag = IGZIP_ZLIB;
	stream.level = 1;
	stream.level_buf = tables;
	stream.level_buf_size = sizeof(tables);
	for (size_t y = 0, height = (size_t)picture->height; y < height;) {
		size_t length = 0;

		for (; y < height && length + 1 + rows.stride <= BLOCK; length += 1 + rows.stride)
			filter_row(filtered + length, &rows, y++);
		stream.next_in = filtered;
		stream.avail_in = (uint32_t)length;
		stream.end_of_stream = y == height;
		deflate_block(&out, &stream);
	}
	png_append_chunk(&out, "IEND", "", 0);
	return out;
}
