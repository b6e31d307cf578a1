/* A module that the shims' test preloads after them, to stand where the C library and Xlib do. */
#pragma once

#include <stddef.h>

struct below {
	/* Writes to this descriptor are kept here, and not sent, up to allowance bytes each. */
	int descriptor;
	size_t allowance; /* 0: they fail with EAGAIN */
	unsigned char written[1024];
	size_t length;
};

/* A key press with one of these codes is marked, or dropped, by a converter below the shim's. */
enum { MARKED_CODE = 200, DROPPED_CODE = 201, MARK = 4242 };
