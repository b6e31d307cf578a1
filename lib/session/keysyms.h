/* The keysyms of a profile's keymap. A session is launched without any library that names them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Without Shift and with it. */
enum { KEYMAP_LEVELS = 2 };

#define KEYSYM_RULE "the name of a modifier or an arrow, NoSymbol, or a keysym's number like 0xffe9"

bool keysym_parse(const char *text, uint32_t *keysym);
/* What keysym_parse() reads as that keysym. */
const char *keysym_text(uint32_t keysym);
