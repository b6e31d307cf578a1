/* The two steps of staging. The manifest's format is in stage-verify(1). */
#pragma once

#include <sys/types.h>

#include "lib/base/digest.h"
#include "lib/base/json.h"

struct destination {
	const char *path;
	int folder; /* -1: check the sources, and copy nothing */
	uid_t user; /* -1 leaves the owner as it is */
	gid_t group;
	const char *base;		/* the folder for verified members of archives, or NULL */
	const char *const *confinement; /* the command that tar is run under */
	const char *aside;		/* the folder for what a copy would destroy, or NULL */
};

/* Copies or hashes one file of a manifest, and adds what was found to it. */
void stage_prepare(cJSON *file, const struct destination *destination);
/* Opens a prepared file, and hashes that again; each dies unless it is unchanged. -1: nothing to
 * check. */
int stage_open_prepared(const cJSON *file, const struct destination *destination);
void stage_check(cJSON *file, int descriptor);
/* What has become of a mutable file, and of its source. Either may be -1. */
cJSON *stage_review(const cJSON *file, int copy, int source);

/* stamp.c: gives a "hash_once" file its stamp. Call it before the file is hashed. */
void stamp_take(cJSON *file, int descriptor);
/* False if it has no stamp. Dies if the file has changed since that was taken. */
bool stamp_confirm(cJSON *file, int descriptor);

/* The same two steps for a folder. Without a "copy", its contents go into the destination itself.
 */
void stage_prepare_folder(cJSON *file, const struct destination *destination);
void stage_check_folder(const cJSON *file, const struct destination *destination);

/* Notes the descriptor through which an archive was hashed, to unpack those very bytes. */
void stage_keep_archive(const cJSON *file, int descriptor);
/* The path of a member in the base, after unpacking and checking it if it is not there. */
char *stage_unpack(cJSON *file, const struct destination *destination);

/* Dies with digest-mismatch. claim says where the expected digest came from. */
_Noreturn void stage_mismatch(const cJSON *file, const char *path, const char *found,
    const char *claim, const char *expected);
bool stage_matches_pin(const cJSON *file, struct digest digest);
/* Opens a regular file on the host, following links. Dies if it cannot. */
int stage_open(const cJSON *file, const char *path);

/* Where stage_transfer() shows its progress, if that is a terminal. Standard error at first. */
void stage_show_progress_on(int descriptor);
/* Shows how far a file has been read; with no name, clears the line. */
void stage_show_progress(const char *name, int file);
/* Hashes from to its end, copying to to unless that is -1. */
struct digest stage_transfer(const char *name, int from, int to, int64_t *size);
