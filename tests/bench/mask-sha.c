/*
 * Linked into every program by tests/bench/masked. nettle asks this variable which instructions it
 * may use, and xwitness passes no variable on to its tools, so the answer is built in.
 */
#include <string.h>

char *getenv(const char *name);
char *secure_getenv(const char *name);

char *secure_getenv(const char *name)
{
	static char none[] = "none";

	return strcmp(name, "NETTLE_FAT_OVERRIDE") == 0 ? none : getenv(name);
}
