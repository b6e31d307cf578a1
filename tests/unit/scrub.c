/* Taking the host's folders out of text. */
#include <string.h>

#include "record/export/scrub.h"
#include "tests/unit/unit.h"

static const char *scrubbed(const struct scrubber *scrubber, const char *text)
{
	return scrub_text(scrubber, text, strlen(text)).data;
}

static void the_longest_folder_goes_and_only_whole_names(void **state)
{
	struct scrubber scrubber = { { 0 } };

	(void)state;
	for (const char *const *folder =
		 WORDS("/root", "/home/al", "/home/al/work", "/usr/share", "/", "/tmp");
	     *folder; folder++)
		scrub_add_folder(&scrubber, *folder);
	assert_string_equal(scrubbed(&scrubber, "see /home/al/work/a.png, /home/al."),
	    "see /host-1/a.png, /host-2.");
	assert_string_equal(
	    scrubbed(&scrubber, "\033[1m/home/al file:///root"), "\033[1m/host-2 file:///host-3");
	assert_string_equal(scrubbed(&scrubber, "/home/alice /usr/root /usr/share /tmp/x"),
	    "/home/alice /usr/root /usr/share /tmp/x");
}

static void paths_are_found_in_values_and_replaced_in_keys(void **state)
{
	const char *text = "{\"/srv/in/a\":[\"--put=/srv/in/a\",\"A=/usr/bin:/opt/x/bin\",\"http://"
			   "localhost/b\"]}";
	cJSON *value = json_parse_object(text, strlen(text));
	struct scrubber scrubber = { { 0 } };

	(void)state;
	scrub_gather(&scrubber, value);
	scrub_json(&scrubber, value);
	assert_string_equal(json_compact(value),
	    "{\"/host-1/a\":[\"--put=/host-1/a\",\"A=/usr/bin:/host-2/bin\",\"http://localhost/"
	    "b\"]}");
}

static void paths_are_found_inside_commands(void **state)
{
	cJSON *value = json_text("cd /srv/carol/x; cc -I/srv/al/inc file:///opt/bo/x s/a/b/");
	struct scrubber scrubber = { { 0 } };

	(void)state;
	scrub_gather(&scrubber, value);
	scrub_json(&scrubber, value);
	assert_null(strstr(value->valuestring, "/srv"));
	assert_null(strstr(value->valuestring, "/opt"));
	assert_non_null(strstr(value->valuestring, " s/a/b/"));
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(
						the_longest_folder_goes_and_only_whole_names),
		cmocka_unit_test(paths_are_found_inside_commands),
		cmocka_unit_test(paths_are_found_in_values_and_replaced_in_keys) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
