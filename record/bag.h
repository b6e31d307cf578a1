/* The form of an exported bag, for its writer and its checker: see xwitness-bag(5). */
#pragma once

#include "record/store.h"

#define BAG_MANIFEST "manifest-sha256.txt"
#define BAG_INFORMATION "bag-info.txt"
#define BAG_STATEMENT "statement.json"
/* The schema follows it. */
#define BAG_PREDICATE "urn:xwitness:session:"
#define BAG_DECLARED "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
#define BAG_TAG_FILES BAG_INFORMATION, BAG_DECLARATION, BAG_MANIFEST, BAG_STATEMENT

/* Everything below that folder but the folders that hold something, sorted, with name before it. */
struct list bag_list(int bag, const char *name);
/* The manifest of those files as they are now. One that is not regular has no digest. Adds up
 * bytes. */
struct buffer bag_manifest(int bag, const char *const *files, int64_t *bytes);
/* For each generation: the digest of its run record, and its log's count and head. */
cJSON *bag_generations(const struct store *store);
