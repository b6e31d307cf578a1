/* The top of the page, as markup, so that it shows where scripts are blocked. Pure. */
#pragma once

#include "lib/base/json.h"

struct headline {
	const cJSON *record;  /* NULL if it is unreadable */
	const cJSON *verdict; /* of verify, on the whole session */
	const cJSON *ending;  /* of the session's script; or NULL */
	/* True, false or null, for this generation; and how its observer fared, as in verify.h. */
	const cJSON *unaccounted_input;
	const char *observer;
	const char *index; /* a relative address of the suite's page; or NULL */
};

bool headline_is_failure(const struct headline *headline);
/* For the page's title element. */
char *headline_title(const struct headline *headline);
char *headline_markup(const struct headline *headline);
