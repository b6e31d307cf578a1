/* What a guest may use. Each name is a key of "limits" in a profile, a configuration and a record.
 */
#pragma once

enum limit {
	LIMIT_PROCESSES,
	LIMIT_TMP,
	LIMIT_FILE,
	LIMIT_LOG,
	LIMIT_ADDRESS_SPACE,
	LIMIT_LIFETIME,
	LIMITS
};

#define LIMIT_NAMES                                                                                \
	"processes", "tmp_bytes", "file_bytes", "log_bytes", "address_space_bytes",                \
	    "lifetime_seconds"
