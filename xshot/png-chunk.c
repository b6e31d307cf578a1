#include "xshot/png-chunk.h"

#include <endian.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef ACCELERATE
#include <isa-l/crc.h>
#define CRC32 crc32_gzip_refl
#else
#include <zlib.h>
#define CRC32 crc32_z
#endif

enum { COLOUR_RGB = 2, COLOUR_PALETTE = 3 };

void png_append_word(struct buffer *out, size_t number)
{
	uint32_t word = htobe32((uint32_t)number);

	buffer_append(out, &word, sizeof(word));
}

void png_append_chunk(struct buffer *out, const char *type, const void *bytes, size_t length)
{
	png_append_word(out, length);
	buffer_append_string(out, type);
	buffer_append(out, bytes, length);
	png_append_word(
	    out, CRC32(0, (const uint8_t *)out->data + out->length - length - 4, length + 4));
}

void png_append_header(struct buffer *out, int width, int height, int depth, bool indexed)
{
	const uint8_t form[5] = { (uint8_t)depth, indexed ? COLOUR_PALETTE : COLOUR_RGB };
	struct buffer header = { 0 };

	png_append_word(&header, (size_t)width);
	png_append_word(&header, (size_t)height);
	buffer_append(&header, form, sizeof(form));
	buffer_append_string(out, "\x89PNG\r\n\x1a\n");
	png_append_chunk(out, "IHDR", header.data, header.length);
	free(header.data);
}
