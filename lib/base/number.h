/* Strict parsing of the numbers that people type. The require_ forms die with a usage error. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { LONGEST_SECONDS = 7 * 24 * 3600 };

/* Decimal, or hexadecimal after 0x, with nothing before or after it. */
bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value);
/* Exactly count decimal integers with separator between them. */
bool parse_integers(const char *text, char separator, int count, int *values);

/* what names the argument in the message. */
int64_t require_integer(const char *what, const char *text, int64_t least, int64_t most);
int require_int(const char *what, const char *text, int least, int most);
/* Seconds, with an optional fraction, as milliseconds. */
int64_t require_seconds(const char *what, const char *text);
/* UID:GID */
void require_owner(const char *what, const char *text, uid_t *user, gid_t *group);

/* A screen's resolution against the usual 96 dpi, to two places; 0 if it has no size. */
double screen_scale(int64_t pixels, int64_t millimetres);
