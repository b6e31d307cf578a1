/* Runs a target on fixed mutations of its seeds, and prints TAP. With a folder, writes the seeds
 * there. */
#include "tests/fuzz/fuzz.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "lib/base/file.h"

enum { ROUNDS = 20000, LONGEST = 4096 };

static size_t roll(size_t sides)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005 + 1442695040888963407;
	return (size_t)(state >> 33) % sides;
}

/* Replaces a short span by a random byte, by a piece of any seed, or by nothing. */
static size_t mutate(uint8_t *bytes, size_t length, size_t seed_count)
{
	const struct seed *donor = &seeds[roll(seed_count)];
	size_t at = roll(length + 1), gone = roll(length - at < 4 ? length - at + 1 : 4),
	       from = roll(donor->length);
	size_t kind = roll(3), added = kind == 2 ? roll(donor->length - from + 1) % 24 : kind;

	if (length - gone + added > LONGEST)
		return length;
	memmove(bytes + at + added, bytes + at + gone, length - at - gone);
	if (kind == 1)
		bytes[at] = (uint8_t)roll(256);
	else
		memcpy(bytes + at, donor->bytes + from, added);
	return length - gone + added;
}

int main(int argc, char **argv)
{
	size_t count = 0;

	for (; seeds[count].length; count++)
		if (argc > 1)
			require(write_durably(AT_FDCWD, format("%s/seed-%zu", argv[1], count),
			    seeds[count].bytes, seeds[count].length, 0644));
	if (argc > 1 || !count)
		return !count;
	for (int round = 0; round < ROUNDS; round++) {
		const struct seed *seed = &seeds[roll(count)];
		uint8_t bytes[LONGEST];
		size_t length = seed->length;

		memcpy(bytes, seed->bytes, length);
		for (size_t changes = 1 + roll(3); changes > 0; changes--)
			length = mutate(bytes, length, count);
		/* Of its exact size, so that a sanitizer sees a read past the end. */
		uint8_t *exact = memcpy(allocate(length, 1), bytes, length);

		LLVMFuzzerTestOneInput(exact, length);
		free(exact);
	}
	bool both = accepted > ROUNDS / 100 && accepted < ROUNDS;

	printf("1..1\n%sok 1 - %s: %ld of %d inputs were accepted\n", both ? "" : "not ",
	    program_invocation_short_name, accepted, ROUNDS);
	return !both;
}
