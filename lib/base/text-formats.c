/* Other people's text and bytes, made fit for a page or a protocol. */
#include "lib/base/text.h"

#include <stdlib.h>
#include <string.h>

void text_base64(struct buffer *out, const void *bytes, size_t length)
{
	static const char digits[] =
	    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	const unsigned char *next = bytes;
	char block[4096];
	size_t used = 0;

	for (size_t at = 0; at < length; at += 3) {
		size_t left = length - at;
		unsigned int bits = (unsigned int)(next[at] << 16 |
		    (left > 1 ? next[at + 1] << 8 : 0) | (left > 2 ? next[at + 2] : 0));

		for (size_t i = 0; i < 4; i++)
			block[used++] = (char)(i <= left ? digits[bits >> (18 - 6 * i) & 63] : '=');
		if (used == sizeof(block)) {
			buffer_append(out, block, used);
			used = 0;
		}
	}
	buffer_append(out, block, used);
}

char *text_markup(const char *text)
{
	char *inert = text_inert(text);
	struct buffer out = { 0 };

	for (const char *at = inert; *at; at++) {
		/* XML has no way to say U+FFFE and U+FFFF. */
		if (text_starts_with(at, "\xef\xbf\xbe") || text_starts_with(at, "\xef\xbf\xbf")) {
			text_encode(&out, 0xfffd);
			at += 2;
		} else if (strchr("<>&\"'", *at)) {
			buffer_append(&out,
			    (char[]){
				'&', '#', (char)('0' + *at / 10), (char)('0' + *at % 10), ';' },
			    5);
		} else {
			buffer_append(&out, at, 1);
		}
	}
	release(inert);
	return buffer_string(&out);
}
