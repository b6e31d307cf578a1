#include "lib/session/log-watch.h"

#include <string.h>
#include <sys/param.h>

void log_watch_arm(struct log_watch *watch, const char *text, size_t length)
{
	*watch = (struct log_watch){ .length = length };
	memcpy(watch->text, text, length);
}

bool log_watch_feed(struct log_watch *watch, const char *bytes, size_t length)
{
	if (!watch->length)
		return false;
	size_t head = MIN(length, watch->length), joined = watch->recent_length + head;

	/* Across the seam with the last block, and then within this one. */
	memcpy(watch->recent + watch->recent_length, bytes, head);
	if (memmem(watch->recent, joined, watch->text, watch->length) ||
	    memmem(bytes, length, watch->text, watch->length)) {
		watch->length = 0;
		return true;
	}
	const char *end = length > head ? bytes + length : watch->recent + joined;

	watch->recent_length = MIN(watch->length, joined);
	memmove(watch->recent, end - watch->recent_length, watch->recent_length);
	return false;
}
