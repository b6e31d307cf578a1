/* Profiles: see xwitness-profile(5). */
#pragma once

#include "cli/configure/shape.h"
#include "lib/base/digest.h"
#include "lib/base/json.h"

enum { PROFILE_LIMIT = 1 << 20, DPI_LEAST = 24, DPI_MOST = 960 };

#define DEFAULT_SCREEN "1280x1024x24"

struct profile {
	const char *path;     /* absolute */
	struct digest digest; /* of the very bytes that were parsed */
	cJSON *settings;
};

/* By path, or by name among the user's and the installed ones. Dies unless it is valid. */
struct profile profile_load(const char *name);
/* The settings in a file as it was saved; or NULL, and *problem as "line N: ...". */
cJSON *profile_parse(struct buffer *text, char **problem);

extern const struct shape profile_shape;
/* For settings of that shape: whether the parts that refer to each other agree. */
struct mismatch profile_check_references(const cJSON *settings);

/* WxH[xDEPTH] as WxHxDEPTH, or NULL. */
char *screen_normalize(const char *text);
#define SCREEN_RULE                                                                                \
	"WIDTHxHEIGHT or WIDTHxHEIGHTxDEPTH, such as 1280x800, with sides from 16 to 16384, "      \
	"at most 64 megapixels, and a depth of 8, 15, 16, 24 or 30"
