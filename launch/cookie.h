#pragma once

#include <stdint.h>

#include "lib/base/memory.h"

#define COOKIE_SCHEME "MIT-MAGIC-COOKIE-1"
enum { COOKIE_SIZE = 16 };

/* An Xauthority file that gives this cookie for display 0, under any host name. */
struct buffer cookie_file(const uint8_t cookie[COOKIE_SIZE]);
