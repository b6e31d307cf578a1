/* A finished record, verified, for the commands that make something out of one. */
#pragma once

#include "lib/base/json.h"

struct evidence {
	const char *path; /* of the session directory, which in a bag is below it */
	cJSON *record, *entries;
};

/* A path, if it has a slash; else the session of that name, or a folder here; but not both. */
const char *evidence_locate(const char *name);
/* Where the session directory is, in what may be a bag. */
const char *evidence_payload(const char *path);
/* generation is a number, or NULL for the newest. Dies unless it all verifies. */
struct evidence evidence_open(const char *path, const char *generation);
/* The file of a log entry's picture; NULL if it has none, or that is gone. */
const char *evidence_picture(const struct evidence *evidence, const cJSON *entry);
/* Whether choice is that picture's number, label, name or file name. */
bool picture_is_called(const cJSON *entry, const char *choice);
