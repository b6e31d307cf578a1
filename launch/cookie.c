#include "launch/cookie.h"

#include <X11/Xauth.h>
#include <string.h>

#include "lib/base/die.h"

struct buffer cookie_file(const uint8_t cookie[COOKIE_SIZE])
{
	char display[] = "0", scheme[] = COOKIE_SCHEME, secret[COOKIE_SIZE];
	Xauth entry = { .family = FamilyWild,
		.address = display,
		.number_length = strlen("0"),
		.number = display,
		.name_length = strlen(COOKIE_SCHEME),
		.name = scheme,
		.data_length = COOKIE_SIZE,
		.data = secret };
	struct buffer file = { 0 };
	FILE *stream = open_memstream(&file.data, &file.length);

	memcpy(secret, cookie, COOKIE_SIZE);
	if (!stream || !XauWriteAuth(stream, &entry) || fclose(stream) != 0)
		die_system("cannot make a cookie's file");
	return file;
}
