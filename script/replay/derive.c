#include "script/replay/derive.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"
#include "script/words.h"

static void add_text(struct derivation *derivation, int64_t seq, const char *line)
{
	buffer_append_string(&derivation->text, line);
	buffer_append_string(&derivation->text, "\n");
	json_append(derivation->origins, cJSON_CreateNumber((double)seq));
}

static const char *stand_in(struct derivation *derivation, int64_t seq, const char *folder)
{
	struct list pairs = option_values(derivation->arguments, "--folder");
	const char *path;

	for (size_t i = 0; i < pairs.count; i++)
		if (text_equal(option_split("--folder", pairs.items[i], &path), folder))
			return path_absolute(path);
	derive_lack(derivation, "no-file",
	    format("step %lld has %s, which the export put in the place of a folder; give --folder "
		   "%s=PATH",
		(long long)seq, folder, folder));
	return folder;
}

static const char *restore_folders(struct derivation *derivation, int64_t seq, const char *word)
{
	struct buffer restored = { 0 };

	if (!derivation->exported || !seq || text_starts_with(word, derivation->evidence->path))
		return word;
	for (const char *found; (found = strstr(word, HOST_FOLDER));) {
		size_t digits = strspn(found + strlen(HOST_FOLDER), "0123456789");
		const char *folder = format("%.*s", (int)(strlen(HOST_FOLDER) + digits), found);

		buffer_append(&restored, word, (size_t)(found - word));
		buffer_append_string(
		    &restored, digits ? stand_in(derivation, seq, folder) : folder);
		word = found + strlen(folder);
	}
	buffer_append_string(&restored, word);
	return restored.data;
}

void derive_line(struct derivation *derivation, int64_t seq, const char *const *words)
{
	struct list restored = { 0 };

	for (; *words; words++)
		list_add(&restored, restore_folders(derivation, seq, *words));
	add_text(derivation, seq, words_quote(restored.items));
}

void derive_comment(struct derivation *derivation, const char *text)
{
	add_text(derivation, 0, format("# %s", text_inert(text)));
}

void derive_lack(struct derivation *derivation, const char *code, const char *message)
{
	if (!derivation->printing)
		die(EXIT_REFUSED, code, "%s", message);
	derive_comment(derivation, message);
}

const char *derive_supplied(const struct derivation *derivation, const char *digest)
{
	struct list paths = option_values(derivation->arguments, "--supply");

	for (size_t i = 0; i < paths.count; i++) {
		int file = open_input(paths.items[i]);
		struct digest found;
		bool same = digest_descriptor(file, &found, &(int64_t){ 0 }) &&
		    text_equal(found.text, digest);

		close(file);
		if (same)
			return path_absolute(paths.items[i]);
	}
	return NULL;
}
