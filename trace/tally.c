#include "trace/tally.h"

#include "lib/session/trace-files.h"

void tally_request(struct tally *tally, uint32_t client, enum input_kind kind)
{
	tally->asker = client;
	tally->asked = kind;
}

void tally_event(struct tally *tally, enum input_kind kind, uint8_t code)
{
	bool was_asked = tally->asker && tally->asked == kind;
	bool repeats = !was_asked && kind == KEY_PRESS && tally->down[code];

	if (!repeats && !(was_asked && tally->asker == tally->vouched))
		tally->counts[kind]++;
	if (kind == KEY_PRESS || kind == KEY_RELEASE)
		tally->down[code] = kind == KEY_PRESS;
	tally->asker = 0;
}

void tally_sent(struct tally *tally, uint32_t client)
{
	tally->counts[SENT_EVENT] += client != tally->vouched;
}

void tally_client_gone(struct tally *tally, uint32_t client)
{
	if (client == tally->vouched)
		tally->vouched = 0;
}

bool tally_is_empty(const struct tally *tally)
{
	for (enum input_kind kind = 0; kind < KINDS; kind++)
		if (tally->counts[kind])
			return false;
	return true;
}

cJSON *tally_take(struct tally *tally)
{
	cJSON *counts = json_object();

	for (enum input_kind kind = 0; kind < KINDS; kind++) {
		if (tally->counts[kind])
			json_set_integer(counts, WORDS(INPUT_KINDS)[kind], tally->counts[kind]);
		tally->counts[kind] = 0;
	}
	return counts;
}
