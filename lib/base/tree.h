/* Copying and hashing a folder that a guest may have written, so that nothing in it is followed. */
#pragma once

#include <sys/types.h>

#include "lib/base/digest.h"

struct tree {
	/* Given. */
	uid_t user; /* of the copies; -1 leaves them ours */
	gid_t group;
	bool leaves_out_special; /* sockets and FIFOs, which are otherwise a problem */

	/* Found. The digest covers each name, kind, content, link's target and owner's x bit. */
	struct digest digest;
	int64_t files, bytes, left_out;
	const char *problem; /* "PATH is ...", after a failure */
};

/* Reads all below the folder from, and copies it into the empty folder to, unless that is -1. */
bool tree_transfer(struct tree *tree, int from, int to);
