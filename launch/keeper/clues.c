#include "launch/keeper/clues.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/session/log-reader.h"

enum { CLUE_LIMIT = 4, CLUE_BYTES = 500 };

static char *quote_lines(const struct keeper *keeper, const char *log, struct list beginnings)
{
	struct buffer quoted = { 0 };

	if (!beginnings.count)
		return buffer_string(&quoted);
	struct buffer text = log_read(keeper->folder, keeper->generation, log);
	struct list lines = text_lines(text_repair(text.data, text.length));

	for (size_t i = 0, found = 0; i < lines.count && found < CLUE_LIMIT; i++) {
		const char *clue = NULL;

		/* Another thread may have left its own line unfinished. */
		for (size_t j = 0; j < beginnings.count && !clue; j++)
			clue = strstr(lines.items[i], beginnings.items[j]);
		if (!clue)
			continue;
		buffer_append_string(&quoted, "; ");
		buffer_append(&quoted, clue, text_valid_length(clue, strnlen(clue, CLUE_BYTES)));
		found++;
	}
	return buffer_string(&quoted);
}

char *clues_of_guest(const struct keeper *keeper)
{
	return quote_lines(
	    keeper, "guest", json_strings(json_get(keeper->configuration->ready, "clues")));
}

char *clues_of_time_service(const struct keeper *keeper)
{
	struct list beginnings = { 0 };

	list_add_if(&beginnings, keeper->configuration->time_service, "rfc868d: ignored ");
	return quote_lines(keeper, "supervisor", beginnings);
}
