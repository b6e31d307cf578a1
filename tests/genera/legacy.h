/* Genera's two raw writes, kept apart from the shim's copy so that each checks the other. */
#pragma once

static const unsigned char grab_request[8] = { 0x24, 0, 1, 0, 0x77, 0, 1, 0 };

static const struct {
	unsigned char header[4], rows[8][18];
} map_request = { { 0x76, 0x12, 0x25, 0 },
	{ "\x32\x3e", "\x42", "\x25\x69", "\x40\x6c\xcc\xcd", "\x71",
	    "\xe7\xcc\x92\x88\x7f\x6c\x60\x54\x4a\x48\x47\x46\x45\x44\x43\x40\xcb\xcf",
	    "\x49\x85\x86\xce", "\x5c" } };
