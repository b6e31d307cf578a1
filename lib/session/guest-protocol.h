/*
 * What guest-init says and hears on SOCK_SEQPACKET sockets: a word, a space, a number. It has one
 * line to the keeper, and one to each guest-exec or sender.
 */
#pragma once

/* From guest-init, in this order. FAILED carries an errno, and takes the place of the rest. */
#define GUEST_WAITING "waiting"
#define GUEST_FAILED "failed"
#define GUEST_STARTED "started"
#define GUEST_EXITED "exited"
#define GUEST_KILLED "killed"

/* At any time: the guest has been seen at this enum limit. */
#define GUEST_LIMIT "limit"

/* To it. With GO 1, the program is not started until a SPAWN without words brings its stdio. */
#define GUEST_GO "go"
#define GUEST_READY "ready"
#define GUEST_SPAWN "spawn"
#define GUEST_SIGNAL "signal"
#define GUEST_SIGNAL_GROUP "signal-group"

/* A LISTEN brings just a line, on which each BUSY is answered: 0, or how many answers in a row were
 * not 0. */
#define GUEST_LISTEN "listen"
#define GUEST_BUSY "busy"

/* A SPAWN's descriptors. The words each end with a NUL. Without stdio, it outlives its line. */
enum { SPAWN_LINE, SPAWN_WORDS, SPAWN_STDIO, SPAWN_DESCRIPTORS = SPAWN_STDIO + 3 };
enum { SPAWN_WORDS_LIMIT = 2 << 20 };
