/* What each tool that works on a session does. All are listed in tools.c, and in catalogue.c. */
#pragma once

#include "agent/screen.h"

/* fields has only arguments of that tool's. Returns false, having set the error, if it fails. */
typedef bool tool_function(struct screen *screen, struct fields *fields, struct answer *answer);

/* looking.c */
tool_function use_windows, use_screenshot, use_wait;
/* acting.c */
tool_function use_type, use_key, use_mouse, use_window, use_clipboard;
/* controls.c */
tool_function use_accessibility, use_fill, use_choose, use_check, use_menu, use_wait_for_control;
/* help.c */
tool_function use_ask_for_help;

/* looking.c: a short, quoted form of a text, which may be NULL. */
const char *quoted(const char *text);
/* looking.c: a box's first corner, its middle or its far corner for 0, 1 or 2, in the model's
 * pixels. */
struct point shown_at(const struct screen *screen, const cJSON *box, int halves);
/* controls.c */
bool fields_name_control(const struct fields *fields);
