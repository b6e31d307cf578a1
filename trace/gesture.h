/* What trace-viewer tells trace-scribe of each thing that a person does, before the server has it.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct gesture {
	bool is_key, down;
	uint32_t keysym;
	unsigned int buttons; /* those that are down, the first in the lowest bit */
	int x, y;
};

/* The answer is one byte. */
enum { GESTURE_PASS = 'y', GESTURE_SWALLOW = 'n' };
