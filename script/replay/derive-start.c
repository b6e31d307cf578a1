/* The start line. Of another's record it takes only the display's settings; the caller names the
 * rest. */
#include "script/replay/derive.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/base/tree.h"
#include "lib/session/configuration.h"
#include "script/words.h"

static bool has_digest(const char *path, const char *expected)
{
	const char *real = realpath(path, NULL);
	int folder = real ? open_folder(AT_FDCWD, real) : -1;
	struct tree tree = { .leaves_out_special = true };
	struct digest digest;

	if (folder >= 0) {
		bool read = tree_transfer(&tree, folder, -1);

		close(folder);
		return read && text_equal(tree.digest.text, expected);
	}
	return real && digest_file(AT_FDCWD, real, &digest, &(int64_t){ 0 }) &&
	    text_equal(digest.text, expected);
}

static bool caller_puts(const struct derivation *derivation, const char *name)
{
	struct list paths = option_values(derivation->arguments, "--put");

	for (size_t i = 0; i < paths.count; i++)
		if (text_equal(path_own_name(paths.items[i]), name))
			return true;
	return false;
}

static void require_same_source(struct derivation *derivation, const cJSON *file)
{
	const char *name = json_string(file, "name"), *path = json_string(file, "path");

	if (option_given(derivation->arguments, "--from") || !name || !path)
		return;
	if (!derivation->own)
		derive_lack(derivation, "not-allowed",
		    format("the record began with the files of a session called %s; name one with "
			   "--from",
			name));
	else if (!has_digest(path, json_string(file, "sha256")))
		derive_lack(derivation, "digest-mismatch",
		    format(
			"the files of session %s have changed or gone since they were copied; name "
			"the session to use with --from",
			name));
}

static void require_same_files(struct derivation *derivation, const cJSON *provenance)
{
	json_each (file, json_get(json_get(provenance, "execution"), "files")) {
		const char *name = json_string(file, "name"), *path = json_string(file, "path");

		if (text_equal(json_string(file, "role"), "from"))
			require_same_source(derivation, file);
		if (!text_equal(json_string(file, "role"), "put") || !name || !path ||
		    caller_puts(derivation, name))
			continue;
		if (derivation->own && !has_digest(path, json_string(file, "sha256")))
			derive_lack(derivation, "digest-mismatch",
			    format("%s has changed or gone since it was put; name the file to use "
				   "with --put",
				path));
		else if (!derivation->own && !option_given(derivation->arguments, "--profile"))
			derive_lack(derivation, "not-allowed",
			    format("the record began with a file called %s; name it with --put",
				name));
	}
}

static void add_profile(struct derivation *derivation, const cJSON *profile, struct list *words)
{
	const char *given = option_value(derivation->arguments, "--profile", NULL),
		   *path = json_string(profile, "path");

	if (given) {
		LIST_ADD(words, "--profile", given);
	} else if (path && derivation->own) {
		if (!has_digest(path, json_string(profile, "sha256")))
			derive_lack(derivation, "digest-mismatch",
			    format("the profile %s has changed or gone; name the one to use with "
				   "--profile",
				path));
		LIST_ADD(words, "--profile", path);
	} else if (path) {
		derive_lack(derivation, "not-allowed",
		    format("this record is not of a session of yours; name its profile, %s, with "
			   "--profile",
			path_name(path)));
	}
}

static void add_recorded_options(
    struct derivation *derivation, const cJSON *asked, struct list *words)
{
	json_each (option, json_get(asked, "options")) {
		const char *word = cJSON_IsString(option) ? option->valuestring : "";
		const char *name = format("%.*s", (int)strcspn(word, "="), word);
		const struct option_row *row = command_option(VERB_START, AS_COMMAND, name);
		enum replaying replay = row ? row->replay : AS_RECORDED;

		if (replay == NOT_AGAIN ||
		    (text_equal(name, "--put") && caller_puts(derivation, path_name(word))))
			continue;
		if (derivation->own || replay == HARMLESS)
			list_add(words, word);
		else if (!option_given(derivation->arguments, name))
			json_append(derivation->withheld, json_text(word));
	}
}

void derive_start(struct derivation *derivation)
{
	const struct arguments *arguments = derivation->arguments;
	const cJSON *provenance = json_get(derivation->evidence->record, "provenance");
	const struct configuration *configuration = configuration_of(derivation->evidence->record);
	const cJSON *asked = configuration->asked;
	struct list words = { 0 }, program = json_strings(json_get(asked, "program"));

	LIST_ADD(&words, "start", "--fresh");
	add_profile(derivation, configuration->profile, &words);
	add_recorded_options(derivation, asked, &words);
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];
		const struct option_row *row = command_option(VERB_REPLAY, AS_COMMAND, use->name);

		if ((row->verbs & FOR(START)) && row->route == FORWARDED && row->replay != APART)
			LIST_ADD(&words, use->name, use->value);
	}
	if (arguments->operands.count > 1) {
		list_add(&words, "--");
		list_extend(&words, arguments->operands.items + 1);
	} else if (program.count && derivation->own) {
		list_add(&words, "--");
		list_extend(&words, program.items);
	} else if (program.count) {
		derive_lack(derivation, "not-allowed",
		    format("this record is not of a session of yours, so name the program after it "
			   "and --; it says that it ran: %.300s",
			words_quote(program.items)));
	}
	require_same_files(derivation, provenance);
	json_each (word, derivation->withheld)
		derive_comment(derivation, format("The record also had: %s", word->valuestring));
	derive_line(derivation, 0, words.items);
}
