#include "lib/x11/compound-text.h"

#include <X11/Xutil.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/text.h"
#include "lib/x11/display.h"

void compound_text_prepare(void)
{
	if (setlocale(LC_CTYPE, "C.UTF-8"))
		XSupportsLocale();
}

char *compound_text_decode(
    xcb_connection_t *connection, xcb_atom_t type, const char *text, size_t length)
{
	XTextProperty property = { allocate(length + 1, 1), type, 8, length };
	char **list = NULL, *decoded = NULL;
	int count = 0;

	memcpy(property.value, text, length);
	if (Xutf8TextPropertyToTextList(display_of(connection), &property, &list, &count) >=
		Success &&
	    count > 0)
		decoded = text_repair(list[0], strlen(list[0]));
	XFreeStringList(list);
	free(property.value);
	return decoded;
}
