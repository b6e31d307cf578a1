#include "launch/cookie.h"

struct buffer cookie_file(const uint8_t cookie[COOKIE_SIZE])
{
	/* FamilyWild with no address, display 0, and then the scheme and the cookie's length. */
	static const char header[] = "\377\377\0\0\0\0010\0\22" COOKIE_SCHEME "\0\20";
	struct buffer file = { 0 };

	buffer_append(&file, header, sizeof(header) - 1);
	buffer_append(&file, cookie, COOKIE_SIZE);
	return file;
}
