/* Every process of a session: the keeper's family, all in its user namespace or below, and their
 * recorders. */
#pragma once

#include "launch/probe/view.h"

struct descriptor {
	const char *number, *target;
	struct buffer information;
};

struct member {
	struct view view;
	pid_t parent;
	const char *program; /* the name under which the record has its executable; else NULL */
	const char *path;    /* of that executable, as it sees it */
	struct buffer words; /* which it can rewrite */
	bool young;	     /* started within the last moments */
	bool descriptors_known;
	struct descriptor *descriptors;
	size_t descriptor_count;
};

struct census {
	struct member *members;
	size_t count;
};

struct census census_take(const cJSON *record);
/* NULL if it is not among them. */
const struct member *census_find(const struct census *census, pid_t pid);
