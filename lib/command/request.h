/*
 * What a tool is asked to do, judged by its arguments alone. The tool acts on it and the recorder
 * logs it; xwitness and a script's check make it beforehand, to refuse bad input. All of it dies on
 * that.
 */
#pragma once

#include "lib/command/command.h"
#include "lib/x11/choice.h"
#include "lib/x11/presses.h"

enum { USUAL_REST_MS = 200, LAST_BUTTON = 9 };

struct request {
	const char *action;
	cJSON *parameters;
	struct window_choice choice;
	struct presses presses; /* the keys, the text, or what is held during a gesture */
};

/* request-input.c: for key, type, mouse, window and release. text is that of type. */
struct request input_request(enum verb verb, const struct arguments *arguments, struct buffer text);

/* request-text.c: the text of type or clipboard set, from its operand, a file or standard input. */
struct buffer request_text(enum verb verb, const struct arguments *arguments);
/* Which selection, and which type. */
cJSON *clipboard_parameters(const struct arguments *arguments);

/* request-look.c */
struct request capture_request(const struct arguments *arguments);
struct request wait_request(const struct arguments *arguments);
struct request guest_wait_request(const struct arguments *arguments);
/* request-control.c */
struct request control_wait_request(const struct arguments *arguments);
/* The role and name that find is to look for; NULL for any other word. */
cJSON *a11y_request(const struct arguments *arguments);
