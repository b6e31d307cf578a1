/*
 * The main console's requests come from Lisp, and the VLM copies them to its Display's descriptor
 * with write(2). Two of them, matched as whole writes, are replaced by requests of equal length.
 *
 * write() may be called from any thread, and from a signal handler, so nothing here takes a lock.
 */
#include "shims/relay.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "shims/mismatch.h"
#include "shims/next.h"

#define RESERVED_NAME "GENERA-COMPUTER-USE-LEGACY-MODIFIER-MAP-SUPPRESSED-"

enum { DISPLAY_LIMIT = 64, LONGEST = 148 };

const unsigned char legacy_map[8][LEGACY_KEYS_PER_MODIFIER] = {
	{ 0x32, 0x3e },
	{ 0x42 },
	{ 0x25, 0x69 },
	{ 0x40, 0x6c, 0xcc, 0xcd },
	{ 0x71 },
	{ 0xe7, 0xcc, 0x92, 0x88, 0x7f, 0x6c, 0x60, 0x54, 0x4a, 0x48, 0x47, 0x46, 0x45, 0x44, 0x43,
	    0x40, 0xcb, 0xcf },
	{ 0x49, 0x85, 0x86, 0xce },
	{ 0x5c },
};

static struct substitution {
	size_t length;
	unsigned char original[LONGEST], replacement[LONGEST];
	const char *marker;
} substitutions[] = {
	/* GrabServer and GetModifierMapping. The grab becomes NoOperation. */
	{ 8, { 0x24, 0, 1, 0, 0x77, 0, 1, 0 }, { 0x7f, 0, 1, 0, 0x77, 0, 1, 0 },
	    "genera-x11: replaced GrabServer with NoOperation\n" },
	/*
	 * SetModifierMapping becomes QueryExtension for a name that no server has. "Not present"
	 * reads as MappingSuccess. prepare() fills in the map and the name.
	 */
	{ LONGEST, { 0x76, 0x12, 0x25, 0 }, { 0x62, 0, 0x25, 0, 0x8c, 0, 0, 0 },
	    "genera-x11: replaced SetModifierMapping with QueryExtension\n" },
};

static struct {
	atomic_int descriptor; /* plus 1, so that 0 is a free slot */
	atomic_uint uses;      /* tells this Display from an earlier one in the same slot */
} tracked[DISPLAY_LIMIT];

/* For each slot, a replacement of which this thread has written only a part. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct unfinished {
	const struct substitution *substitution;
	unsigned int use;
	unsigned int written;
} unfinished[DISPLAY_LIMIT];

static ssize_t (*real_write)(int, const void *, size_t);

__attribute__((constructor)) static void prepare(void)
{
	struct substitution *map = &substitutions[1];

	real_write = NEXT(write);
	memcpy(map->original + 4, legacy_map, sizeof(legacy_map));
	memset(map->replacement + 8, 'X', LONGEST - 8);
	memcpy(map->replacement + 8, RESERVED_NAME, sizeof(RESERVED_NAME) - 1);
}

static int slot_of(int descriptor)
{
	for (int slot = 0; slot < DISPLAY_LIMIT && descriptor >= 0; slot++)
		if (tracked[slot].descriptor - 1 == descriptor)
			return slot;
	return -1;
}

bool relay_track(int descriptor)
{
	for (int slot = 0; slot < DISPLAY_LIMIT; slot++)
		if (atomic_compare_exchange_strong(
			&tracked[slot].descriptor, &(int){ 0 }, descriptor + 1))
			return true;
	return false;
}

void relay_forget(int descriptor)
{
	int slot = slot_of(descriptor);

	if (slot >= 0) {
		tracked[slot].uses++;
		tracked[slot].descriptor = 0;
	}
}

void relay_say(const char *text, size_t length)
{
	if (!real_write)
		prepare();
	real_write(STDERR_FILENO, text, length);
}

static bool is_rest_of(
    const struct substitution *substitution, size_t written, const void *bytes, size_t length)
{
	return length == substitution->length - written &&
	    memcmp(bytes, substitution->original + written, length) == 0;
}

static ssize_t write_replacement(int descriptor, struct unfinished *state)
{
	const struct substitution *substitution = state->substitution;
	ssize_t written = real_write(descriptor, substitution->replacement + state->written,
	    substitution->length - state->written);
	int cause = errno;

	if (written > 0)
		state->written += (unsigned int)written;
	/* The marker says that the server has all of it. If it is lost, the session is not ready.
	 */
	if (state->written == substitution->length)
		relay_say(substitution->marker, strlen(substitution->marker));
	if (state->written == 0 || state->written == substitution->length)
		state->substitution = NULL;
	errno = cause;
	return written;
}

ssize_t write(int descriptor, const void *bytes, size_t length)
{
	int slot = slot_of(descriptor);

	/* Another module's constructor may write before ours has run. */
	if (!real_write)
		prepare();
	if (slot < 0 || length == 0)
		return real_write(descriptor, bytes, length);
	struct unfinished *state = &unfinished[slot];

	if (state->substitution && state->use == tracked[slot].uses) {
		if (is_rest_of(state->substitution, state->written, bytes, length))
			return write_replacement(descriptor, state);
		/* Anything else would splice two requests together. */
		errno = EPROTO;
		return -1;
	}
	for (size_t i = 0; i < sizeof(substitutions) / sizeof(*substitutions); i++) {
		if (is_rest_of(&substitutions[i], 0, bytes, length)) {
			*state = (struct unfinished){ &substitutions[i], tracked[slot].uses, 0 };
			return write_replacement(descriptor, state);
		}
	}
	ssize_t written = real_write(descriptor, bytes, length);

	/* Only what the kernel could read is looked at, and a retry is not reported again. */
	if (written > 0)
		mismatch_report_write(bytes, (size_t)written);
	return written;
}
