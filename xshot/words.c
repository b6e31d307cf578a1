#include "xshot/words.h"

#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>
#include <uniwbrk.h>

#include "lib/base/die.h"
#include "lib/base/text.h"

enum { FINDINGS_LIMIT = 100, MINUS_SIGN = 0x2212 };

/* A character that is no space. */
struct letter {
	uint32_t character;
	bool begins_word;
	const struct piece *piece;
};

struct letters {
	struct letter *items;
	size_t count;
};

void pieces_add(struct pieces *pieces, const char *text, struct box box, const cJSON *source)
{
	pieces->items = reallocate(pieces->items, pieces->count + 1, sizeof(*pieces->items));
	pieces->items[pieces->count++] = (struct piece){ text, box, source };
}

static uint32_t fold(uint32_t character, unsigned int rule)
{
	if (rule & LOOSE && character >= 'A' && character <= 'Z')
		character += 'a' - 'A';
	if (!(rule & MISREAD))
		return character;
	if (character == '0')
		return rule & LOOSE ? 'o' : 'O';
	if (character == '1' || character == 'I' ||
	    (rule & LOOSE && (character == 'i' || character == '|')))
		return 'l';
	if (character == U'‘' || character == U'’')
		return '\'';
	return character == U'“' || character == U'”' ? '"' : character;
}

/* Unicode's rules leave out the sign or the point that begins a number, as in -5 and .5. */
static bool continues_number(const uint32_t *text, size_t at)
{
	return at > 0 && uc_is_digit(text[at]) &&
	    (text[at - 1] == '-' || text[at - 1] == MINUS_SIGN || text[at - 1] == '.') &&
	    (at == 1 || !(uc_is_alnum(text[at - 2]) || text[at - 2] == '.'));
}

/* An accent may be part of its letter, or follow it. This makes them all alike. */
static uint32_t *decode(const char *text, size_t *length)
{
	char *valid = text_repair(text, strlen(text));
	uint32_t *given = u8_to_u32((const uint8_t *)valid, strlen(valid) + 1, NULL, length);
	uint32_t *composed =
	    given ? u32_normalize(UNINORM_NFC, given, *length, NULL, length) : NULL;

	if (!composed)
		die(EXIT_SYSTEM, "system", "out of memory");
	--*length;
	free(given);
	free(valid);
	return composed;
}

static void add_letters(struct letters *letters, const struct piece *piece, unsigned int rule)
{
	size_t length;
	uint32_t *text = decode(piece->text, &length);
	char *breaks = allocate(length + 1, 1);

	u32_wordbreaks(text, length, breaks);
	letters->items =
	    reallocate(letters->items, letters->count + length + 1, sizeof(*letters->items));
	for (size_t i = 0; i < length; i++) {
		/* Swedish has colons inside words. On a screen they end a label. */
		bool begins = i == 0 || text[i] == ':' || text[i - 1] == ':' ||
		    (breaks[i] && !continues_number(text, i));

		if (!uc_is_property_white_space(text[i]))
			letters->items[letters->count++] =
			    (struct letter){ fold(text[i], rule), begins || rule & LOOSE, piece };
	}
	free(breaks);
	free(text);
}

static bool are_level(struct box left, struct box right)
{
	return left.y < right.y + right.height && right.y < left.y + left.height;
}

/* One more letter follows those that it is compared with, if only to mark the end. */
static bool is_at(struct letters phrase, const struct letter *at, unsigned int rule)
{
	for (size_t i = 0; i < phrase.count; i++)
		if (at[i].character != phrase.items[i].character ||
		    at[i].begins_word != phrase.items[i].begins_word ||
		    (rule & SIDE_BY_SIDE && i &&
			!are_level(at[i - 1].piece->box, at[i].piece->box)))
			return false;
	return at[phrase.count].begins_word;
}

static struct finding describe(struct letters all, size_t start, size_t end)
{
	const struct piece *first = all.items[start].piece, *last = all.items[end - 1].piece;
	struct finding finding = { .source = first->source,
		.whole = (start == 0 || all.items[start - 1].piece != first) &&
		    all.items[end].piece != last };

	for (const struct piece *piece = first; piece <= last; piece++)
		finding.box = box_union(finding.box, piece->box);
	return finding;
}

struct findings words_find(struct pieces pieces, const char *phrase, unsigned int rule)
{
	struct letters wanted = { 0 }, all = { allocate(1, sizeof(*all.items)), 0 };
	struct findings found = { allocate(FINDINGS_LIMIT, sizeof(*found.items)), 0 };
	const struct piece sought = { .text = phrase };

	add_letters(&wanted, &sought, rule);
	for (size_t i = 0; i < pieces.count; i++)
		add_letters(&all, &pieces.items[i], rule);
	all.items[all.count] = (struct letter){ .begins_word = true };
	for (size_t at = 0;
	     wanted.count && at + wanted.count <= all.count && found.count < FINDINGS_LIMIT; at++) {
		if (!is_at(wanted, all.items + at, rule))
			continue;
		found.items[found.count++] = describe(all, at, at + wanted.count);
		at += wanted.count - 1;
	}
	free(wanted.items);
	free(all.items);
	return found;
}
