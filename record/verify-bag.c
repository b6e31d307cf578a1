/* The part of verification that is the bag's. A manifest must be, to the byte, the one that we
 * would write. */
#include "record/verify.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "record/bag.h"

/* The first line, and in base 64 the magic word and version 1. */
#define SIGNATURE_BEGINS "-----BEGIN SSH SIGNATURE-----\n"
#define SIGNATURE_VERSION "U1NIU0lHAAAAAQ"
#define SIGNATURE_ENDS "-----END SSH SIGNATURE-----\n"
#define BASE64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="

enum { MANIFEST_LIMIT = 256 << 20, SIGNATURE_LIMIT = 16 << 10, ARMOUR_WIDTH = 70 };

/* Of the sorted lines that the other manifest lacks, the names of the files. */
static struct list files_only_in(struct list lines, struct list others)
{
	struct list names = { 0 };

	for (size_t i = 0; i < lines.count; i++) {
		const char *gap = strstr(lines.items[i], "  ");

		if (gap && !list_sorted_contains(&others, lines.items[i]))
			list_add(&names, gap + 2);
	}
	list_sort(&names);
	return names;
}

static struct list sorted_lines(struct buffer *text)
{
	struct list lines = text_lines(buffer_string(text));

	list_sort(&lines);
	return lines;
}

static void verify_manifest(struct verdict *verdict, const char *name, const char *const *files)
{
	struct buffer stated = { 0 },
		      found = bag_manifest(verdict->store->folder, files, &(int64_t){ 0 });

	if (!read_file(verdict->store->folder, name, MANIFEST_LIMIT, &stated)) {
		verdict_add(verdict, name, 0, "it is missing, or is not a readable, regular file");
		return;
	}
	if (stated.length == found.length && memcmp(stated.data, found.data, found.length) == 0)
		return;
	struct list listed = sorted_lines(&stated), present = sorted_lines(&found);
	struct list lost = files_only_in(listed, present), strange = files_only_in(present, listed);

	for (size_t i = 0; i < strange.count; i++)
		verdict_add(verdict, strange.items[i], 0,
		    list_sorted_contains(&lost, strange.items[i]) ?
			"it is not the file that %s lists" :
			"it was added: %s does not list it",
		    name);
	for (size_t i = 0; i < lost.count; i++)
		if (!list_sorted_contains(&strange, lost.items[i]))
			verdict_add(
			    verdict, lost.items[i], 0, "it is missing, though %s lists it", name);
	if (!strange.count && !lost.count)
		verdict_add(verdict, name, 0, "it was changed");
}

/* ssh-keygen judges what it says, but would pass over added spaces and lines. */
static bool is_tidy_signature(int bag)
{
	struct buffer text = { 0 };

	if (!read_file(bag, BAG_SIGNATURE, SIGNATURE_LIMIT, &text) ||
	    strlen(buffer_string(&text)) != text.length ||
	    !text_starts_with(text.data, SIGNATURE_BEGINS SIGNATURE_VERSION))
		return false;
	for (const char *line = text.data + strlen(SIGNATURE_BEGINS);; line += ARMOUR_WIDTH + 1) {
		size_t length = strspn(line, BASE64);

		if (length && length <= ARMOUR_WIDTH &&
		    text_equal(line + length, "\n" SIGNATURE_ENDS))
			return true;
		if (length != ARMOUR_WIDTH || line[length] != '\n')
			return false;
	}
}

cJSON *verify_bag(struct verdict *verdict, const struct store *payload)
{
	int bag = verdict->store->folder;
	const cJSON *statement = json_read_file(bag, BAG_STATEMENT),
		    *claims = json_get(statement, "predicate");
	const char *type = json_string(statement, "predicateType");
	bool is_signed = json_true(claims, "signed");
	struct list names = { 0 };
	cJSON *facts = json_object();

	if (type && text_starts_with(type, BAG_PREDICATE) &&
	    strtol(type + strlen(BAG_PREDICATE), NULL, 10) > RECORD_SCHEMA)
		die(EXIT_REFUSED, "newer-schema",
		    "this bag was written by a newer xwitness; upgrade to open it");
	verify_manifest(verdict, BAG_TAG_MANIFEST, WORDS(BAG_TAG_FILES));
	verify_manifest(verdict, BAG_MANIFEST, bag_list(bag, BAG_PAYLOAD).items);
	list_folder(bag, ".", &names);
	for (size_t i = 0; i < names.count; i++)
		if (!text_is_among(names.items[i],
			WORDS(BAG_TAG_FILES, BAG_TAG_MANIFEST, BAG_PAYLOAD,
			    is_signed ? BAG_SIGNATURE : NULL)))
			verdict_add(
			    verdict, names.items[i], 0, "it was added: no manifest lists it");
	if (is_signed && !is_tidy_signature(bag))
		verdict_add(verdict, BAG_SIGNATURE, 0, "it is missing, or was changed");
	if (!cJSON_Compare(json_get(claims, "generations"), bag_generations(payload), true))
		verdict_add(verdict, BAG_STATEMENT, 0, "it does not describe these records");
	json_set_bool(facts, "signed", is_signed);
	json_merge(facts, claims, WORDS("pixels", "exported_at"));
	return facts;
}
