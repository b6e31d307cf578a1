/*
 * Telling our own input from any other, by the order in which the server did things: it handles a
 * request for input at once, so the event that follows the request is that client's. Pure.
 */
#pragma once

#include "lib/base/json.h"

/* In the order of INPUT_KINDS, and up to the last in that of the core protocol's events. */
enum input_kind { KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE, MOTION, SENT_EVENT, KINDS };

/* Starts zeroed. */
struct tally {
	uint32_t vouched; /* the client whose input is ours, or 0 */
	uint32_t asker;	  /* the client whose request has not had its event yet, or 0 */
	enum input_kind asked;
	bool down[256]; /* to know a key that repeats by itself; it never leaves here */
	int64_t counts[KINDS];
};

/* A client has asked for that kind of event, through XTEST or by warping the pointer. */
void tally_request(struct tally *tally, uint32_t client, enum input_kind kind);
void tally_event(struct tally *tally, enum input_kind kind, uint8_t code);
/* A client has handed a window an event of input that no device made. */
void tally_sent(struct tally *tally, uint32_t client);
/* Its number will go to the next client that connects. */
void tally_client_gone(struct tally *tally, uint32_t client);
bool tally_is_empty(const struct tally *tally);
/* The counts that are not 0, by kind. They then begin again. */
cJSON *tally_take(struct tally *tally);
