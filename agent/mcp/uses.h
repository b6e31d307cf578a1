/* What each tool that works on a session does. All are listed in tools.c, and in catalogue.c. */
#pragma once

#include "agent/screen.h"

/* fields has only arguments of that tool's. Returns false, having set the error, if it fails. */
typedef bool tool_function(struct screen *screen, struct fields *fields, struct answer *answer);

/* looking.c */
tool_function use_windows, use_accessibility, use_screenshot, use_wait;
/* acting.c */
tool_function use_type, use_key, use_mouse, use_window, use_clipboard;
/* help.c */
tool_function use_ask_for_help;

/* looking.c: a short, quoted form of a text, which may be NULL. */
const char *quoted(const char *text);
