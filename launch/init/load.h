#pragma once

/*
 * 0 unless a thread of another process in /proc is running, or waiting for a core or a disk. Else
 * how many calls in a row have found that.
 */
int busy_streak(void);
/* Of all the processes in /proc, those that have ended and are not yet reaped too. */
long count_threads(void);
