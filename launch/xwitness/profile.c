#include "launch/xwitness/profile.h"

#include <ctype.h>
#include <fcntl.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "launch/log-parts.h"
#include "launch/modifiers.h"
#include "launch/xwitness/shape.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/path.h"
#include "lib/text.h"

char *screen_normalize(const char *text)
{
	char *lower = copy_string(text);
	int size[3] = { 0, 0, 24 };

	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	bool valid = parse_integers(lower, 'x', 2, size) || parse_integers(lower, 'x', 3, size);

	free(lower);
	for (int i = 0; i < 2; i++)
		valid = valid && size[i] >= 16 && size[i] <= 16384;
	if (!valid || size[0] * size[1] > 64 << 20 ||
	    (size[2] != 8 && size[2] != 15 && size[2] != 16 && size[2] != 24 && size[2] != 30))
		return NULL;
	return format("%dx%dx%d", size[0], size[1], size[2]);
}

static const char *check_screen(const char *text)
{
	return screen_normalize(text) ? NULL : SCREEN_RULE;
}

static const char *check_word(const char *text)
{
	bool valid = isalpha((unsigned char)*text) && strlen(text) < 64;

	for (; valid && *text; text++)
		valid = isalnum((unsigned char)*text) || strchr("-_.", *text);
	return valid ? NULL : "a short word of letters, digits, dots, dashes and underscores";
}

static const char *check_variable(const char *text)
{
	return *text && !strchr(text, '=') ? NULL : "a variable's name";
}

static const char *check_file_name(const char *text)
{
	return text_is_file_name(text) ? NULL : "a file name, without a slash";
}

static const char *check_path(const char *text)
{
	return *text ? NULL : "a path";
}

static const char *check_digest(const char *text)
{
	return strlen(text) == DIGEST_DIGITS && !text[strspn(text, "0123456789abcdefABCDEF")] ?
	    NULL :
	    "64 hexadecimal digits";
}

static const char *check_pattern(const char *text)
{
	regex_t compiled;

	if (strlen(text) > 1000 || regcomp(&compiled, text, REG_EXTENDED | REG_NOSUB) != 0)
		return "an extended regular expression";
	regfree(&compiled);
	return NULL;
}

static const char *check_modifier(const char *text)
{
	for (const char *const *name = WORDS(MODIFIER_NAMES); *name; name++)
		if (strcasecmp(*name, text) == 0)
			return NULL;
	return "shift, lock, control, or one of mod1 to mod5";
}

#define TEXT(test) (&(const struct shape){ .form = FORM_TEXT, .check = (test) })
#define WHOLE(from, to) (&(const struct shape){ .form = FORM_WHOLE, .least = (from), .most = (to) })
#define SECONDS (&(const struct shape){ .form = FORM_SECONDS })
#define TRUTH (&(const struct shape){ .form = FORM_TRUTH })
#define LIST(of) (&(const struct shape){ .form = FORM_LIST, .element = (of) })
#define SOME(to, of)                                                                               \
	(&(const struct shape){ .form = FORM_LIST, .least = 1, .most = (to), .element = (of) })
#define MAP(test, of) (&(const struct shape){ .form = FORM_MAP, .check = (test), .element = (of) })
#define FIELDS(table) (&(const struct shape){ .form = FORM_FIELDS, .fields = (table) })

static const struct field input_fields[] = {
	{ "sha256", TEXT(check_digest), true },
	{ "path", TEXT(check_path), false },
	{ "variable", TEXT(check_variable), false },
	{ "copy", TEXT(check_file_name), false },
	{ "executable", TRUTH, false },
	{ "mutable", TRUTH, false },
	{ 0 },
};

static const struct field kind_fields[] = {
	{ "kind", TEXT(check_word), true },
	{ "title", TEXT(check_pattern), true },
	{ 0 },
};

static const struct field ready_fields[] = {
	{ "window", TRUTH, false },
	{ "window_kind", TEXT(check_word), false },
	{ "title", TEXT(check_pattern), false },
	{ 0 },
};

static const struct field profile_fields[] = {
	{ "schema", WHOLE(1, 1), false },
	{ "description", TEXT(NULL), false },
	{ "program", SOME(4096, TEXT(NULL)), false },
	{ "screens", SOME(SCREEN_LIMIT, TEXT(check_screen)), false },
	{ "dpi", WHOLE(DPI_LEAST, DPI_MOST), false },
	{ "hostname", TEXT(check_word), false },
	{ "user_name", TEXT(check_word), false },
	{ "environment", MAP(check_variable, TEXT(NULL)), false },
	{ "read_only", LIST(TEXT(check_path)), false },
	{ "put", LIST(TEXT(check_path)), false },
	{ "inputs", MAP(check_word, FIELDS(input_fields)), false },
	{ "files", MAP(check_file_name, TEXT(NULL)), false },
	{ "absent_extensions", LIST(TEXT(NULL)), false },
	{ "modifier_map", MAP(check_modifier, LIST(WHOLE(FIRST_KEYCODE, LAST_KEYCODE))), false },
	{ "window_kinds", LIST(FIELDS(kind_fields)), false },
	{ "key_aliases", MAP(check_word, TEXT(NULL)), false },
	{ "key_delay_ms", WHOLE(0, 60000), false },
	{ "ready", FIELDS(ready_fields), false },
	{ "start_timeout", SECONDS, false },
	{ "stop_timeout", SECONDS, false },
	{ "log_limit", WHOLE(LOG_LIMIT_LEAST, LOG_LIMIT_MOST), false },
	{ 0 },
};

cJSON *profile_parse(struct buffer *text, char **problem)
{
	struct json_error error;

	text_from_saved_file(text);
	cJSON *settings = json_parse(text->data, text->length, &error);

	if (!settings) {
		*problem = format("line %zu: %s", error.line, error.problem);
		return NULL;
	}
	struct mismatch mismatch = shape_check(FIELDS(profile_fields), settings, "a profile");

	if (!mismatch.node)
		return settings;
	*problem = format("line %zu: %s",
	    json_line_of(text->data, text->length, settings, mismatch.node), mismatch.problem);
	cJSON_Delete(settings);
	return NULL;
}

/* The length of a file's name without .json, in any letter case; 0 if it has no such ending. */
static size_t stem_length(const char *name)
{
	size_t length = strlen(name), ending = strlen(".json");

	return length > ending && strcasecmp(name + length - ending, ".json") == 0 ?
	    length - ending :
	    0;
}

static const char *find_by_name(const char *name)
{
	const char *folders[] = { path_of_user("XDG_CONFIG_HOME", ".config", "xwitness/profiles"),
		path_installed("share/xwitness/profiles") };
	struct list known = { 0 };

	for (size_t i = 0; i < LENGTH(folders); i++) {
		struct list files = { 0 };

		if (folders[i])
			list_folder(AT_FDCWD, format("%s/.", folders[i]), &files);
		for (size_t j = 0; j < files.count; j++) {
			const char *stem =
			    format("%.*s", (int)stem_length(files.items[j]), files.items[j]);

			if (*stem && strcasecmp(stem, name) == 0)
				return format("%s/%s", folders[i], files.items[j]);
			if (*stem)
				list_add(&known, stem);
		}
	}
	die(EXIT_USAGE, "bad-profile", "there is no profile \"%s\"; give a path, or one of: %s",
	    name, list_join(&known, ", "));
}

struct profile profile_load(const char *name)
{
	const char *path = strchr(name, '/') || stem_length(name) ? name : find_by_name(name);
	struct buffer text = read_input(path, PROFILE_LIMIT, path);
	const char *real = realpath(path, NULL);
	/* A pipe has no real path; its relative paths are then the caller's. */
	struct profile profile = { real ? real :
					  format("%s/%s", get_current_dir_name(), path_name(path)),
		digest_bytes(text.data, text.length), NULL };
	char *problem;

	if (!(profile.settings = profile_parse(&text, &problem)))
		die(EXIT_USAGE, "bad-profile", "%s, %s", path, problem);
	return profile;
}
