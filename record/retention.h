/*
 * Pictures that expire. The log and the sidecar say when. Deleting one leaves NAME.expired, which
 * is how verify tells expiry from loss.
 */
#pragma once

#include "record/store.h"

#define TOMBSTONE ".expired"

/* The generation's retention in milliseconds; -1 to keep pictures for ever. */
int64_t retention_of(const cJSON *record);
/* Sees to it that a command at or after this time will prune. Needs the store's lock. */
void retention_schedule(const struct store *store, const char *expires_at);
/* Deletes the pictures that have expired, and returns how many. Needs the store's lock. */
int64_t retention_prune(const struct store *store);
