#include "record/trace/pace.h"

#include <sys/param.h>

/* Frames between steps get 256 KiB a second, in bursts of 4 MiB, and a tenth of the time. */
enum { BYTES_PER_SECOND = 256 << 10, BURST_MS = 16000, TIME_SHARE = 10, LONGEST_REST_MS = 2000 };

void pace_note(struct pace *pace, int64_t began, int64_t now, int64_t bytes)
{
	int64_t rest = MIN(TIME_SHARE * (now - began), LONGEST_REST_MS);

	pace->paid_at = MAX(pace->paid_at, now) + 1000 * bytes / BYTES_PER_SECOND;
	pace->next_at = MAX(began + MAX(rest, FRAME_INTERVAL_MS), pace->paid_at - BURST_MS);
}

int64_t pace_dropped(int64_t changed_at, int64_t now)
{
	return MAX(now - changed_at - FRAME_INTERVAL_MS, 0) / FRAME_INTERVAL_MS;
}
