/* What a guest may use. */
#pragma once

#include "lib/base/number.h"
#include "lib/session/log-parts.h"

enum limit {
	LIMIT_PROCESSES,
	LIMIT_TMP,
	LIMIT_FILE,
	LIMIT_LOG,
	LIMIT_ADDRESS_SPACE,
	LIMIT_LIFETIME,
	LIMIT_TRACE,
	LIMITS
};

/* The one table: each limit's key, its least and most, and its default or 0. */
/* clang-format off */
#define EACH_LIMIT(rule) \
	rule(LIMIT_PROCESSES, "processes", 2, 1 << 22, 2048) \
	rule(LIMIT_TMP, "tmp_bytes", 4096, MOST_BYTES, 1 << 30) \
	rule(LIMIT_FILE, "file_bytes", 1, MOST_BYTES, INT64_C(16) << 30) \
	rule(LIMIT_LOG, "log_bytes", LOG_LIMIT_LEAST, LOG_LIMIT_MOST, LOG_LIMIT_DEFAULT) \
	rule(LIMIT_ADDRESS_SPACE, "address_space_bytes", 1 << 20, MOST_BYTES, 0) \
	rule(LIMIT_LIFETIME, "lifetime_seconds", 1, LONGEST_SECONDS, 0) \
	rule(LIMIT_TRACE, "trace_bytes", 64 << 10, MOST_BYTES, 64 << 20)
/* clang-format on */
#define MOST_BYTES (INT64_C(1) << 48)

struct limit_rule {
	const char *key; /* of "limits" in a profile, a configuration and a record */
	int64_t least, most;
	int64_t usual; /* 0: none */
};

extern const struct limit_rule limit_rules[LIMITS];

/* LIMITS if no limit has that key. */
enum limit limit_of_key(const char *key);
