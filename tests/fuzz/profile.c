#include "tests/fuzz/fuzz.h"

#include <string.h>

#include "cli/configure/profile.h"
#include "lib/base/text.h"

#define PIN "\"sha256\": \"00112233445566778899AABBCCDDEEFF00112233445566778899aabbccddeeff\""

long accepted;
const struct seed seeds[] = {
	SEED("\xef\xbb\xbf{\"Program\": [\"xterm\"],\r\n\"screens\": [\"800X600x16\"], \"dpi\": "
	     "96, \"forward\": [80]}"),
	SEED("{\"inputs\": {\"a\": {" PIN ", \"path\": \"x\"}, \"b\": {" PIN
	     ", \"from\": \"a\", \"member\": [\"m\"]}}}"),
	SEED("{\"network\": {\"net_admin\": true, \"tap\": {\"name\": \"t\", \"address\": "
	     "\"10.0.0.1/24\"}},"
	     "\"time_service\": {\"mac\": \"02:00:00:00:00:01\"}, \"modifier_map\": {\"mod1\": "
	     "[64]}}"),
	SEED("{\"a11y\": true, \"sensitive\": [{\"role\": \"r\"}, {\"x\": 1, \"y\": 1, \"width\": "
	     "2, \"height\": 2,"
	     "\"title\": \"^a(b|c)\"}], \"shutdown\": {\"prompt\": \"?\", \"answer\": \"y\", "
	     "\"kill_after\": 0.5}}"),
	SEED("\xff\xfe{\0}\0"),
	{ 0 },
};

static cJSON *parse(const void *bytes, size_t length)
{
	struct buffer text = { 0 };
	char *problem = NULL;

	buffer_append(&text, bytes, length);
	cJSON *settings = profile_parse(&text, &problem);

	require(
	    settings || (text_starts_with(problem, "line ") && problem[strlen("line ")] != '0'));
	free(problem);
	free(text.data);
	return settings;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	cJSON *settings = parse(bytes, length);

	if (!settings)
		return 0;
	accepted++;
	char *text = json_compact(settings);
	cJSON *again = parse(text, strlen(text));

	require(cJSON_IsObject(settings) && again);
	json_each (screen, json_get(settings, "screens"))
		require(screen_normalize(screen->valuestring));
	cJSON_Delete(settings);
	cJSON_Delete(again);
	free(text);
	return 0;
}
