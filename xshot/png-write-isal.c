/* PNG with ISA-L's deflate, which is several times quicker than zlib at much the same size. */
#include "xshot/palette.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/base/die.h"
#include "xshot/png-chunk.h"

enum { FILTER_NONE = 0, FILTER_UP = 2, BLOCK = 128 << 10, ADLER_BASE = 65521 };
/* Below this, the second half of a picture is empty: the seam would cost more than it saves. */
enum { LEAST_TO_HALVE = 1 << 20 };

/* Each is deflated by itself, by whichever thread comes to it first. */
static struct half {
	const struct png_rows *rows;
	size_t top, end;
	bool is_last;
	atomic_bool taken;
	struct buffer chunks;
	uint32_t adler;
	struct isal_zstream stream;
	uint8_t tables[ISAL_DEF_LVL1_DEFAULT], filtered[BLOCK], deflated[BLOCK];
} halves[2];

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

static void deflate_block(struct half *half)
{
	struct isal_zstream *stream = &half->stream;

	do {
		stream->next_out = half->deflated;
		stream->avail_out = BLOCK;
		if (isal_deflate(stream) != COMP_OK)
			die(EXIT_SYSTEM, "system", "cannot compress the picture");
		if (stream->avail_out < BLOCK)
			png_append_chunk(
			    &half->chunks, "IDAT", half->deflated, BLOCK - stream->avail_out);
	} while (stream->end_of_stream ? stream->internal_state.state != ZSTATE_END :
					 stream->avail_in > 0 || stream->avail_out == 0);
}

/* False if the other thread has it. */
static bool deflate_half(struct half *half)
{
	struct isal_zstream *stream = &half->stream;
	const struct png_rows *rows = half->rows;

	if (atomic_exchange(&half->taken, true))
		return false;
	if (half->top == half->end)
		return true;
	isal_deflate_init(stream);
	stream->level = 1;
	stream->level_buf = half->tables;
	stream->level_buf_size = sizeof(half->tables);
	for (size_t y = half->top; y < half->end;) {
		size_t length = 0;

		for (; y < half->end && length + 1 + rows->stride <= BLOCK;
		     length += 1 + rows->stride)
			filter_row(half->filtered + length, rows, y++);
		half->adler = isal_adler32(half->adler, half->filtered, length);
		stream->next_in = half->filtered;
		stream->avail_in = (uint32_t)length;
		stream->end_of_stream = y == half->end && half->is_last;
		/* That ends on a whole byte, where the other half can begin. */
		stream->flush = y == half->end && !half->is_last ? SYNC_FLUSH : NO_FLUSH;
		deflate_block(half);
	}
	return true;
}

static void deflate_as_task(struct task task)
{
	deflate_half(task.subject);
}

static void divide(const struct png_rows *rows, size_t height)
{
	const size_t edges[] = { 0, rows->stride * height < LEAST_TO_HALVE ? height : height / 2,
		height };

	for (size_t i = 0; i < LENGTH(halves); i++) {
		halves[i].rows = rows;
		halves[i].top = edges[i];
		halves[i].end = edges[i + 1];
		halves[i].is_last = edges[i + 1] == height;
		halves[i].chunks = (struct buffer){ 0 };
		halves[i].adler = 1;
		halves[i].taken = false;
	}
}

/* Adler-32 is a sum of the bytes, and a sum of those sums, and both begin from 1. */
static uint32_t join_checksums(uint32_t first, uint32_t second, uint64_t second_length)
{
	uint64_t carried = (first & 0xffff) + ADLER_BASE - 1;
	uint64_t sum = (second & 0xffff) + carried,
		 sum_of_sums = (first >> 16) + (second >> 16) + second_length * carried;

	return (uint32_t)(sum_of_sums % ADLER_BASE << 16 | sum % ADLER_BASE);
}

static void append_beginning(
    struct buffer *out, const struct picture *picture, const struct png_rows *rows)
{
	png_append_header(
	    out, picture->width, picture->height, (int)rows->depth, rows->colour_count > 0);
	if (rows->colour_count)
		png_append_chunk(out, "PLTE", rows->colours, 3 * rows->colour_count);
	/* zlib's header, for deflate with a window of 32 KiB. */
	png_append_chunk(out, "IDAT", "\x78\x01", 2);
}

struct buffer png_encode_with(const struct picture *picture, struct worker *worker)
{
	struct png_rows rows = palette_reduce(picture);
	struct half *first = &halves[0], *second = &halves[1];
	struct buffer *out = &first->chunks;

	divide(&rows, (size_t)picture->height);
	if (worker && !first->is_last)
		worker_add(worker, (struct task){ deflate_as_task, .subject = second });
	append_beginning(out, picture, &rows);
	deflate_half(first);
	if (!deflate_half(second))
		worker_catch_up(worker);
	uint32_t checksum = htobe32(join_checksums(
	    first->adler, second->adler, (second->end - second->top) * (1 + rows.stride)));

	buffer_append(out, buffer_string(&second->chunks), second->chunks.length);
	png_append_chunk(out, "IDAT", &checksum, sizeof(checksum));
	png_append_chunk(out, "IEND", "", 0);
	release(second->chunks.data);
	palette_free(&rows);
	return *out;
}
