/* What guest-init and the keeper say over their SOCK_SEQPACKET socket: a word, a space, a number.
 */
#pragma once

/* From guest-init, in this order. FAILED carries an errno, and takes the place of the rest. */
#define GUEST_WAITING "waiting"
#define GUEST_FAILED "failed"
#define GUEST_STARTED "started"
#define GUEST_EXITED "exited"
#define GUEST_KILLED "killed"

/* To it. */
#define GUEST_GO "go"
#define GUEST_SIGNAL "signal"

enum { GUEST_MESSAGE_LIMIT = 32 };
