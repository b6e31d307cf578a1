#include "launch/script/derive.h"

#include <unistd.h>

#include "launch/script/words.h"
#include "lib/die.h"
#include "lib/digest.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"

static void add_text(struct derivation *derivation, int64_t seq, const char *line)
{
	buffer_append_string(&derivation->text, line);
	buffer_append_string(&derivation->text, "\n");
	json_append(derivation->origins, cJSON_CreateNumber((double)seq));
}

void derive_line(struct derivation *derivation, int64_t seq, const char *const *words)
{
	add_text(derivation, seq, words_quote(words));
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
