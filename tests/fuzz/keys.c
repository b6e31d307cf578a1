#include "tests/fuzz/fuzz.h"

#include "lib/base/text.h"
#include "lib/x11/presses.h"

long accepted;
const struct seed seeds[] = { SEED("ctrl+shift+T"), SEED("Ctrl-Alt--"), SEED("cmd++"),
	SEED("clear-input"), SEED("altgr+U20AC"), SEED("\xc3\x89\r\n\xe4\xbd\xa0"), { 0 } };

static void try_text(const struct buffer *input)
{
	struct presses presses = { 0 };
	char *problem = presses_add_text(&presses, input->data, input->length);

	require(problem ||
	    (text_valid_length(input->data, input->length) == input->length &&
		presses.count <= input->length));
	for (size_t i = 0; i < presses.count; i++)
		require(presses.items[i].keysym && !presses.items[i].joined);
	free(problem);
	free(presses.items);
}

static void try_chord(const char *chord)
{
	struct list aliases = { (const char *[]){ "clear-input=F11", "loop=loop", NULL }, 2, 3 };
	struct presses presses = { 0 };
	char *problem =
	    presses_add_chord(&presses, chord, &(struct key_names){ .aliases = aliases });

	accepted += !problem;
	require(problem || (presses.count >= 1 && presses.count <= CHORD_LIMIT));
	for (size_t i = 0; !problem && i < presses.count; i++)
		require(
		    presses.items[i].keysym && presses.items[i].joined == (i + 1 < presses.count));
	free(problem);
	free(presses.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct buffer input = { 0 };

	buffer_append(&input, bytes, length);
	try_text(&input);
	try_chord(input.data);
	free(input.data);
	return 0;
}
