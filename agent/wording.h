/* Errors for a model, which has its tools and no command line. */
#pragma once

#include "lib/base/json.h"

/* If set, it says what a model can do about an error of that code, with the tools that it has. */
extern const char *(*wording_advice)(const char *code);

/* "CODE: ...". Whatever may quote the guest is marked. */
char *error_wording(const cJSON *error);
/* Text of the guest's, between marks that it cannot forge. */
char *untrusted(const char *text);
