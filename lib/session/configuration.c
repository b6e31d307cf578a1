#include "lib/session/configuration.h"

#include <stddef.h>

#include "lib/base/text.h"

enum form { TRUTH, NUMBER, TEXT, TEXTS, TREE };

/* The member's own type decides its form, so the two cannot disagree. */
/* clang-format off */
#define MEMBER(name) { #name, offsetof(struct configuration, name), \
	_Generic((struct configuration){ 0 }.name, \
	    bool: TRUTH, int64_t: NUMBER, const char *: TEXT, struct list: TEXTS, cJSON *: TREE) }
/* clang-format on */

static const struct member {
	const char *key;
	size_t offset;
	enum form form;
} members[] = { MEMBER(profile), MEMBER(asked), MEMBER(description), MEMBER(seal), MEMBER(program),
	MEMBER(program_path), MEMBER(program_link), MEMBER(foreground), MEMBER(fresh),
	MEMBER(inputs), MEMBER(put), MEMBER(files), MEMBER(preload), MEMBER(user),
	MEMBER(user_name), MEMBER(hostname), MEMBER(home), MEMBER(directory), MEMBER(keep_root),
	MEMBER(shares_caller), MEMBER(shared_memory), MEMBER(untrusted), MEMBER(read_only),
	MEMBER(read_write), MEMBER(program_folders), MEMBER(passed_environment),
	MEMBER(environment), MEMBER(etc), MEMBER(forward), MEMBER(network), MEMBER(umask),
	MEMBER(screens), MEMBER(absent_extensions), MEMBER(dpi), MEMBER(modifier_map),
	MEMBER(keymap), MEMBER(time_service), MEMBER(gl), MEMBER(wm), MEMBER(a11y), MEMBER(ocr),
	MEMBER(vnc), MEMBER(trace), MEMBER(host_provenance), MEMBER(ready), MEMBER(shutdown),
	MEMBER(stops_by_interrupt), MEMBER(start_timeout_ms), MEMBER(stop_timeout_ms),
	MEMBER(window_kinds), MEMBER(key_aliases), MEMBER(require_nodes), MEMBER(anchor),
	MEMBER(sensitive), MEMBER(key_delay_ms), MEMBER(hold_ms), MEMBER(buttons),
	MEMBER(retention_ms), MEMBER(us_keys), MEMBER(xdotool_keys), MEMBER(always_busy),
	MEMBER(raise_first), MEMBER(at_once), MEMBER(max_actions), MEMBER(max_seconds_ms),
	MEMBER(confirm), MEMBER(from), MEMBER(also), MEMBER(allow_hosts), MEMBER(proxy_port) };

static void decode_member(const struct member *member, const cJSON *object, void *place)
{
	cJSON *value = json_get(object, member->key);

	switch (member->form) {
	case TRUTH:
		*(bool *)place = cJSON_IsTrue(value);
		break;
	case NUMBER:
		*(int64_t *)place = json_integer(object, member->key, UNSET);
		break;
	case TEXT:
		*(const char **)place = cJSON_GetStringValue(value);
		break;
	case TEXTS:
		*(struct list *)place = json_strings(value);
		break;
	case TREE:
		*(cJSON **)place = cJSON_IsNull(value) ? NULL : value;
		break;
	}
}

struct configuration *configuration_decode(const cJSON *object)
{
	struct configuration *configuration = allocate(1, sizeof(*configuration));

	for (const struct member *member = members; member < members + LENGTH(members); member++)
		decode_member(member, object, (char *)configuration + member->offset);
	for (enum limit limit = 0; limit < LIMITS; limit++)
		configuration->limits[limit] =
		    json_integer(json_get(object, "limits"), limit_rules[limit].key, 0);
	return configuration;
}

static void encode_member(const struct member *member, cJSON *object, const void *place)
{
	switch (member->form) {
	case TRUTH:
		json_set_bool(object, member->key, *(const bool *)place);
		break;
	case NUMBER:
		if (*(const int64_t *)place != UNSET)
			json_set_integer(object, member->key, *(const int64_t *)place);
		break;
	case TEXT:
		json_set_string(object, member->key, *(const char *const *)place);
		break;
	case TEXTS:
		json_set_strings(object, member->key, place);
		break;
	case TREE:
		json_set(object, member->key, json_copy(*(cJSON *const *)place));
		break;
	}
}

cJSON *configuration_encode(const struct configuration *configuration)
{
	cJSON *object = json_object();

	for (const struct member *member = members; member < members + LENGTH(members); member++)
		encode_member(member, object, (const char *)configuration + member->offset);
	cJSON *limits = json_set(object, "limits", json_object());

	for (enum limit limit = 0; limit < LIMITS; limit++) {
		int64_t most = configuration->limits[limit];

		json_set(limits, limit_rules[limit].key,
		    most ? cJSON_CreateNumber((double)most) : json_text(NULL));
	}
	return object;
}

bool configuration_has_key(const char *key)
{
	for (size_t i = 0; i < LENGTH(members); i++)
		if (text_equal(members[i].key, key))
			return true;
	return text_equal(key, "limits");
}

struct configuration *configuration_of(const cJSON *record)
{
	return configuration_decode(json_get(json_get(record, "provenance"), "configuration"));
}

void add_kind_options(struct list *words, const struct configuration *configuration)
{
	json_each (rule, configuration->window_kinds)
		LIST_ADD(words, "--define-kind",
		    format("%s=%s", json_string(rule, "kind"), json_string(rule, "title")));
}

bool server_stays_root(const struct configuration *configuration)
{
	return configuration->keep_root && configuration->shared_memory &&
	    configuration->shares_caller;
}

struct list configured_paths(const struct configuration *configuration)
{
	struct list paths = { 0 };

	list_extend(&paths, configuration->read_only.items);
	list_extend(&paths, configuration->read_write.items);
	list_extend(&paths, configuration->program_folders.items);
	return paths;
}
