/* The messages that a VNC viewer sends once it is in, by RFC 6143 and its usual extensions. Pure.
 */
#pragma once

#include <stddef.h>

#include "trace/gesture.h"

enum rfb_kind { RFB_INCOMPLETE, RFB_UNKNOWN, RFB_GESTURE, RFB_CLIPBOARD, RFB_OTHER };

struct rfb_message {
	enum rfb_kind kind;
	size_t length; /* but for the clipboard's, all of it is there */
	struct gesture gesture;
};

/* The message with which these bytes begin. */
struct rfb_message rfb_parse(const uint8_t *bytes, size_t length);
