/* The framing of a PNG file. */
#pragma once

#include "lib/base/memory.h"

void png_append_word(struct buffer *out, size_t number);
void png_append_chunk(struct buffer *out, const char *type, const void *bytes, size_t length);
/* The signature and IHDR. */
void png_append_header(struct buffer *out, int width, int height, int depth, bool indexed);
