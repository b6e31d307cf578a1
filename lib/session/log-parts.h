/* A bounded log is, in order: FILE.first, a gap of FILE.dropped bytes, FILE.previous and FILE. */
#pragma once

#define LOG_FIRST ".first"
#define LOG_DROPPED ".dropped"
#define LOG_PREVIOUS ".previous"

enum { LOG_LIMIT_LEAST = 3 << 10, LOG_LIMIT_MOST = 1 << 30, LOG_LIMIT_DEFAULT = 24 << 20 };
