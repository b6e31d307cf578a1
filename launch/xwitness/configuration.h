/* From a profile and flags to the configuration that the keeper is given and the record keeps. */
#pragma once

#include "lib/json.h"
#include "lib/options.h"

/* Every default is filled in and every path resolved. Dies on bad input, having done nothing. */
cJSON *configure(const struct arguments *arguments);

/* host-paths.c: the part that looks at the host's files. base is the profile's folder. */
void configure_files(cJSON *configuration, const struct arguments *arguments, const char *base);
void configure_program(cJSON *configuration, const char *base);
