/*
 * Looking for a text in a stream, however it is cut into blocks. Pure.
 *
 * On guest-log's SOCK_SEQPACKET socket, a request is one byte of id and then the text. Each
 * answer is one of the letters below and then the id. With MASK_REQUEST in place of an id, the text
 * is from then on overwritten with asterisks, and there is no answer.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { WATCH_LIMIT = 16, WATCH_TEXT_LIMIT = 200 };
enum { MASK_REQUEST = 'm', MASK_LIMIT = 4096 };
enum { WATCH_ARMED = 'a', WATCH_SEEN = 's' };

/* Idle while its length is 0. */
struct log_watch {
	char text[WATCH_TEXT_LIMIT], recent[2 * WATCH_TEXT_LIMIT];
	size_t length, recent_length;
};

/* length is at most WATCH_TEXT_LIMIT. Nothing that came before counts. */
void log_watch_arm(struct log_watch *watch, const char *text, size_t length);
/* True, once, when the text has come. */
bool log_watch_feed(struct log_watch *watch, const char *bytes, size_t length);
