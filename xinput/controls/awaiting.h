/* Waiting for a control. Both return the result, or die at the deadline. */
#pragma once

#include "lib/x11/reach.h"

struct awaiting {
	const struct arguments *arguments;
	const cJSON *parameters;
	struct window_choice choice;
	int socket;
	const char *expected; /* the text of --file or --outline, which is in no record */
	struct scene scene;
};

/* Until its state, value, count, absence or outline is as the parameters say. */
cJSON *await_condition(struct awaiting *awaiting);
/* Until it is enabled, still, and would get a click; or until scrolling is what it needs. */
cJSON *await_reach(struct awaiting *awaiting);
