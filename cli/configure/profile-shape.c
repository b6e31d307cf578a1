/* What a profile may say. */
#include "cli/configure/profile.h"

#include <ctype.h>
#include <net/if.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/address.h"
#include "lib/base/box.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/host-rule.h"
#include "lib/session/keysyms.h"
#include "lib/session/limits.h"
#include "lib/session/log-watch.h"
#include "lib/session/modifiers.h"
#include "lib/session/summary.h"

#define RECORD_FIELDS                                                                              \
	"schema", "session", "session_dir", "runtime_dir", "generation", "status", "program",      \
	    "started_at", "ready_at", "ended_at", "previous", "first_screenshot", "provenance",    \
	    "supervisor_pid", "namespace_pid", "window", "cleanup", "mutable_inputs", "log",       \
	    "logs", "error", "message", "log_tail", "discarded", "held", "init_pid"

char *screen_normalize(const char *text)
{
	char *lower = copy_string(text);
	int size[3] = { 0, 0, 24 };

	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	bool valid = parse_integers(lower, 'x', 2, size) || parse_integers(lower, 'x', 3, size);

	release(lower);
	for (int i = 0; i < 2; i++)
		valid = valid && size[i] >= 16 && size[i] <= PICTURE_SIDE_LIMIT;
	if (!valid || size[0] * size[1] > PICTURE_PIXEL_LIMIT ||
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
	return digest_is_valid(text) ? NULL : "64 hexadecimal digits";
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

static const char *check_keycode(const char *text)
{
	/* One spelling each, so that no key can be given twice. */
	bool valid = *text != '0' && strspn(text, "0123456789") == strlen(text) &&
	    parse_integer(text, FIRST_KEYCODE, LAST_KEYCODE, &(int64_t){ 0 });

	return valid ? NULL : "a keycode from 8 to 255";
}

static const char *check_keysym(const char *text)
{
	return keysym_parse(text, &(uint32_t){ 0 }) ? NULL : KEYSYM_RULE;
}

static const char *check_interface(const char *text)
{
	return !check_word(text) && strlen(text) < IFNAMSIZ ?
	    NULL :
	    "an interface's name, of up to 15 letters and digits";
}

static const char *check_address(const char *text)
{
	return parse_ipv4_prefix(text, &(struct in_addr){ 0 }, &(int){ 0 }) ?
	    NULL :
	    "an address with its prefix, such as 10.0.0.1/24";
}

static const char *check_mac(const char *text)
{
	return parse_mac(text, &(struct mac){ { 0 } }) ? NULL :
							 "a MAC address, such as 02:00:00:00:00:01";
}

static const char *check_host(const char *text)
{
	return host_rule_parse(text, &(struct host_rule){ 0 });
}

static const char *check_token(const char *text)
{
	return *text && strlen(text) <= WATCH_TEXT_LIMIT ? NULL : "a text of 1 to 200 bytes";
}

static const char *check_etc_name(const char *text)
{
	return text_is_among(text, WORDS("hosts", "nsswitch.conf")) ? NULL :
								      "hosts or nsswitch.conf";
}

static const char *check_fact_name(const char *text)
{
	bool taken = text_is_among(text, WORDS(ENDING_FIELDS, RECORD_FIELDS));

	return taken ? "a name that the run record does not have already" : check_word(text);
}

static const char *check_fact(const char *text)
{
	return text_is_among(text, WORDS(ENDING_FIELDS)) ?
	    NULL :
	    "true, false, null, or the name of a fact such as \"orderly_shutdown\"";
}

#define TEXT(test) (&(const struct shape){ .form = FORM_TEXT, .check = (test) })
#define WHOLE(from, to) (&(const struct shape){ .form = FORM_WHOLE, .least = (from), .most = (to) })
#define SECONDS (&(const struct shape){ .form = FORM_SECONDS })
#define TRUTH (&(const struct shape){ .form = FORM_TRUTH })
#define FACT (&(const struct shape){ .form = FORM_FACT, .check = check_fact })
#define LIST(of) (&(const struct shape){ .form = FORM_LIST, .element = (of) })
#define SOME(to, of)                                                                               \
	(&(const struct shape){ .form = FORM_LIST, .least = 1, .most = (to), .element = (of) })
#define MAP(test, of) (&(const struct shape){ .form = FORM_MAP, .check = (test), .element = (of) })
#define FIELDS(table) (&(const struct shape){ .form = FORM_FIELDS, .fields = (table) })

static const struct field input_fields[] = {
	{ "sha256", TEXT(check_digest), true },
	{ "path", TEXT(check_path), false },
	{ "variable", TEXT(check_variable), false },
	{ "beside", TEXT(check_word), false },
	{ "hint", TEXT(NULL), false },
	{ "from", TEXT(check_word), false },
	{ "member", SOME(4, TEXT(check_path)), false },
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
	{ "log", SOME(8, TEXT(check_token)), false },
	{ "clues", SOME(8, TEXT(check_token)), false },
	{ "window_kind", TEXT(check_word), false },
	{ "title", TEXT(check_pattern), false },
	{ 0 },
};

static const struct field also_fields[] = {
	{ "program", SOME(4096, TEXT(NULL)), true },
	{ "title", TEXT(check_pattern), false },
	{ "window", TRUTH, false },
	{ 0 },
};

static const struct field tap_fields[] = {
	{ "name", TEXT(check_interface), true },
	{ "address", TEXT(check_address), true },
	{ 0 },
};

static const struct field ethernet_fields[] = {
	{ "name", TEXT(check_interface), true },
	{ "address", TEXT(check_address), true },
	{ "mac", TEXT(check_mac), false },
	{ 0 },
};

static const struct field network_fields[] = {
	{ "tap", FIELDS(tap_fields), false },
	{ "ethernet", FIELDS(ethernet_fields), false },
	{ "net_admin", TRUTH, true },
	{ 0 },
};

static const struct field time_fields[] = {
	{ "mac", TEXT(check_mac), true },
	{ "request_sha256", TEXT(check_digest), false },
	{ 0 },
};

static const struct field shutdown_fields[] = {
	{ "prompt", TEXT(check_token), true },
	{ "answer", TEXT(check_token), true },
	{ "progress", TEXT(check_token), false },
	{ "prompt_timeout", SECONDS, false },
	{ "progress_timeout", SECONDS, false },
	{ "kill_after", SECONDS, false },
	{ "facts", MAP(check_fact_name, FACT), false },
	{ 0 },
};

#define WINDOW_FIELDS                                                                              \
	{ "window_kind", TEXT(check_word), false },                                                \
	{                                                                                          \
		"title", TEXT(check_pattern), false                                                \
	}
#define NODE_FIELDS                                                                                \
	{ "role", TEXT(check_token), false },                                                      \
	{                                                                                          \
		"name", TEXT(check_token), false                                                   \
	}

static const struct field node_fields[] = { NODE_FIELDS, { 0 } };

static const struct field anchor_fields[] = {
	{ "image", TEXT(check_path), true },
	{ "x", WHOLE(0, 32767), true },
	{ "y", WHOLE(0, 32767), true },
	WINDOW_FIELDS,
	{ 0 },
};

static const struct field sensitive_fields[] = {
	{ "x", WHOLE(0, 32767), false },
	{ "y", WHOLE(0, 32767), false },
	{ "width", WHOLE(1, 32767), false },
	{ "height", WHOLE(1, 32767), false },
	WINDOW_FIELDS,
	NODE_FIELDS,
	{ 0 },
};

#define LIMIT_FIELD(limit, key, least, most, usual) { key, WHOLE(least, most), false },

static const struct field limit_fields[] = { EACH_LIMIT(LIMIT_FIELD){ 0 } };

static const struct field profile_fields[] = {
	{ "schema", WHOLE(1, 1), false },
	{ "description", TEXT(NULL), false },
	{ "program", SOME(4096, TEXT(NULL)), false },
	{ "options", LIST(TEXT(NULL)), false },
	{ "also", SOME(16, FIELDS(also_fields)), false },
	{ "allow_hosts", LIST(TEXT(check_host)), false },
	{ "wm", TRUTH, false },
	{ "gl", TRUTH, false },
	{ "forward", LIST(WHOLE(1, UINT16_MAX)), false },
	{ "screens", SOME(SCREEN_LIMIT, TEXT(check_screen)), false },
	{ "dpi", WHOLE(DPI_LEAST, DPI_MOST), false },
	{ "hostname", TEXT(check_word), false },
	{ "user_name", TEXT(check_word), false },
	{ "environment", MAP(check_variable, TEXT(NULL)), false },
	{ "read_only", LIST(TEXT(check_path)), false },
	{ "put", LIST(TEXT(check_path)), false },
	{ "inputs", MAP(check_word, FIELDS(input_fields)), false },
	{ "files", MAP(check_file_name, TEXT(NULL)), false },
	{ "etc", MAP(check_etc_name, TEXT(NULL)), false },
	{ "preload", LIST(TEXT(check_path)), false },
	{ "network", FIELDS(network_fields), false },
	{ "time_service", FIELDS(time_fields), false },
	{ "host_provenance", TRUTH, false },
	{ "absent_extensions", LIST(TEXT(NULL)), false },
	{ "modifier_map", MAP(check_modifier, LIST(WHOLE(FIRST_KEYCODE, LAST_KEYCODE))), false },
	{ "keymap", MAP(check_keycode, SOME(KEYMAP_LEVELS, TEXT(check_keysym))), false },
	{ "window_kinds", LIST(FIELDS(kind_fields)), false },
	{ "key_aliases", MAP(check_word, TEXT(NULL)), false },
	{ "key_delay_ms", WHOLE(0, 60000), false },
	{ "hold_ms", WHOLE(0, 60000), false },
	{ "xdotool_keys", TRUTH, false },
	{ "buttons", WHOLE(1, 9), false },
	{ "a11y", TRUTH, false },
	{ "trace", TRUTH, false },
	{ "require_nodes", SOME(32, FIELDS(node_fields)), false },
	{ "anchor", FIELDS(anchor_fields), false },
	{ "sensitive", SOME(64, FIELDS(sensitive_fields)), false },
	{ "retention", SECONDS, false },
	{ "us_keys", TRUTH, false },
	{ "always_busy", TRUTH, false },
	{ "raise_first", TRUTH, false },
	{ "at_once", TRUTH, false },
	{ "shutdown", FIELDS(shutdown_fields), false },
	{ "ready", FIELDS(ready_fields), false },
	{ "start_timeout", SECONDS, false },
	{ "stop_timeout", SECONDS, false },
	{ "limits", FIELDS(limit_fields), false },
	{ "untrusted", TRUTH, false },
	{ 0 },
};

const struct shape profile_shape = { .form = FORM_FIELDS, .fields = profile_fields };

/* What is wrong with an input's ties to the others, or NULL. */
static const char *check_input(const cJSON *input, const cJSON *inputs)
{
	const char *from = json_string(input, "from"), *beside = json_string(input, "beside");
	const cJSON *other = from || beside ? json_get(inputs, from ? from : beside) : NULL;

	if (!from != !json_get(input, "member"))
		return "\"from\" and \"member\" go together";
	if (from && (beside || json_get(input, "path") || json_get(input, "variable")))
		return "an input with \"from\" has no \"path\", \"variable\" or \"beside\"";
	if ((from || beside) &&
	    (!other || json_get(other, "from") || (beside && json_get(other, "beside"))))
		return "\"from\" and \"beside\" must name another input, which is a file of its "
		       "own";
	return beside && !json_get(input, "path") ? "\"beside\" needs a \"path\"" : NULL;
}

static int count_of(const cJSON *object, const char *const *keys)
{
	int count = 0;

	for (; *keys; keys++)
		count += json_get(object, *keys) != NULL;
	return count;
}

static const char *check_place(const cJSON *place, const cJSON *settings)
{
	int node = count_of(place, WORDS("role", "name"));

	if (node ? node != cJSON_GetArraySize(place) :
		   count_of(place, WORDS("x", "y", "width", "height")) != 4)
		return "give either \"role\" or \"name\"; or, for a sensitive region, \"x\", "
		       "\"y\", \"width\" and \"height\"";
	return node && !json_true(settings, "a11y") ? "a role or name needs \"a11y\": true" : NULL;
}

struct mismatch profile_check_references(const cJSON *settings)
{
	const cJSON *inputs = json_get(settings, "inputs"),
		    *time = json_get(settings, "time_service");

	json_each (input, inputs)
		if (check_input(input, inputs))
			return (struct mismatch){ input, copy_string(check_input(input, inputs)) };
	for (const char *const *key = WORDS("sensitive", "require_nodes"); *key; key++)
		json_each (place, json_get(settings, *key))
			if (check_place(place, settings))
				return (struct mismatch){ place,
					copy_string(check_place(place, settings)) };
	json_each (further, json_get(settings, "also"))
		if ((json_get(further, "title") == NULL) !=
		    cJSON_IsFalse(json_get(further, "window")))
			return (struct mismatch){ further,
				copy_string("give either the \"title\" of the program's window, or "
					    "\"window\": false") };
	if (time && !json_get(json_get(settings, "network"), "tap"))
		return (struct mismatch){ time,
			copy_string("\"time_service\" needs a \"network\" with a \"tap\"") };
	return (struct mismatch){ NULL, NULL };
}
