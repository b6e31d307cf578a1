/* COMPOUND_TEXT, the ISO 2022 encoding in which xterm and LibreOffice give a title. */
#pragma once

#include <stddef.h>
#include <xcb/xcb.h>

/* Loads Xlib's converters, whose files a confined tool cannot read. */
void compound_text_prepare(void);
/* Valid UTF-8, which the caller frees; NULL if it cannot be decoded. */
char *compound_text_decode(
    xcb_connection_t *connection, xcb_atom_t type, const char *text, size_t length);
