/* Naming the encoding of a text that is not UTF-8, for a message. Nothing here converts one. */
#pragma once

#include <stddef.h>

#include "lib/base/memory.h"

#define ENCODING_ADVICE "save it as UTF-8"

/* Such as "UTF-32". NULL for UTF-8, and for bytes that look like no text at all. */
const char *encoding_foreign(const char *bytes, size_t length);
/* The number of the first line that has a NUL or is not UTF-8. */
size_t encoding_faulty_line(const char *bytes, size_t length);
/*
 * For what text_from_saved_file() has left: dies with that error code and status 100 if it is in
 * another encoding. what names it.
 */
void encoding_require_utf8(struct buffer text, const char *code, const char *what);
