/*
 * Titles and the names of controls are text from the screen. A record keeps them only where it
 * could keep a picture for ever, and only until a secret has been given, which they might repeat.
 */
#pragma once

#include "lib/base/json.h"

/* Once a secret or the clipboard's text has been given, controls.json has the titles from before.
 */
#define TITLES_BEFORE_SECRET "titles_before_secret"

/* Whether the generation of that record, in that session folder, must not keep such text now. */
bool screen_text_is_private(int folder, const cJSON *record);
/* Takes it out of a log entry, a sidecar or a run record, and leaves what the caller asked for. */
void screen_text_withhold(cJSON *value);
/* The same if it is private, but for the titles that were there before the secret. */
void screen_text_protect(int folder, const cJSON *record, cJSON *value);
/* A message quotes all such text, so this is the message up to its first quotation. */
char *message_without_quotations(const char *message);
