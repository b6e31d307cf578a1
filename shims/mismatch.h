/*
 * Saying how a request differs from the one that would have been replaced. These only write a line
 * to standard error, the first few times, and are safe in a signal handler.
 */
#pragma once

#include <stddef.h>

/* rows are the eight of a modifier map, each of width keys. */
void mismatch_report_map(const unsigned char *rows, size_t width);
/* Looks through a write that is passed on for a GrabServer or a SetModifierMapping. */
void mismatch_report_write(const unsigned char *bytes, size_t length);
