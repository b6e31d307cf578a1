/*
 * record-report: write a generation as one HTML page. The record goes in as data, never as markup:
 * page.js builds what is shown.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/output-file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/first-release.h"
#include "lib/session/log-reader.h"
#include "record/action-log.h"
#include "record/verify.h"

enum { PART_LIMIT = 1 << 20, LOG_SHOWN = 1 << 20 };

static const struct syntax syntax = { "record-report [--generation N] [--verdict-fd N] DIR OUTPUT",
	"generation= verdict-fd=", .command_at = 0 };

static struct output output;

static void emit(const char *text)
{
	if (!write_all(output.descriptor, text, strlen(text)))
		die_system("cannot write the report");
}

/* Deletes value. With no < in it, nothing can end the element. */
static void emit_data(const char *class, cJSON *value)
{
	char *text = json_compact(value);
	struct buffer element = { 0 };

	buffer_append_string(
	    &element, format("<script type=\"application/json\" class=\"%s\">", class));
	for (char *rest = text; rest;) {
		buffer_append_string(&element, strsep(&rest, "<"));
		buffer_append_string(&element, rest ? "\\u003c" : "</script>\n");
	}
	emit(element.data);
	free(element.data);
	free(text);
	cJSON_Delete(value);
}

/* Each different picture once, under the digest that the file has now. A changed one so shows as
 * missing. */
static void emit_picture(const struct store *store, const char *name, cJSON *emitted)
{
	struct buffer file = { 0 }, text = { 0 };

	if (!name || strchr(name, '/') ||
	    !read_file(
		store->folder, format(SESSION_SCREENSHOTS "/%s.png", name), PNG_FILE_LIMIT, &file))
		return;
	struct digest digest = digest_bytes(file.data, file.length);

	if (!json_get(emitted, digest.text)) {
		json_set_bool(emitted, digest.text, true);
		buffer_append_string(
		    &text, format("<script type=\"text/plain\" id=\"png-%s\">", digest.text));
		text_base64(&text, file.data, file.length);
		buffer_append_string(&text, "</script>\n");
		emit(text.data);
	}
	free(file.data);
	free(text.data);
}

/* A damaged line is left out; the verdict names it. */
static void emit_log(const struct store *store, int64_t generation, cJSON *result)
{
	FILE *stream = fdopen(open_regular(store->folder, action_log_name(generation)), "r");
	struct buffer line = { 0 };
	cJSON *emitted = json_object();
	int64_t count = 0;

	while (stream && read_log_line(stream, &line)) {
		cJSON *entry = json_parse_object(line.data, line.length);

		if (!entry)
			continue;
		emit_picture(store, json_string(json_get(entry, "screenshot"), "name"), emitted);
		cJSON_Delete(record_bring_up_to_date(entry));
		emit_data("entry", entry);
		count++;
	}
	json_set_integer(result, "log_lines", count);
	json_set_integer(result, "pictures", cJSON_GetArraySize(emitted));
}

static cJSON *read_logs(const struct store *store, int64_t generation)
{
	cJSON *logs = json_object();

	for (const char *const *name = WORDS(LOG_NAMES); *name; name++) {
		struct buffer text = log_read(store->folder, generation, *name);
		size_t skipped = text.length > LOG_SHOWN ? text.length - LOG_SHOWN : 0;

		json_set_string(logs, *name,
		    format("%s%s",
			skipped ? format("[%zu earlier bytes are not in this page]\n", skipped) :
				  "",
			text_repair(buffer_string(&text) + skipped, text.length - skipped)));
	}
	return logs;
}

static const char *read_part(const char *name)
{
	return read_input(
	    path_installed(format("share/xwitness/report/%s", name)), PART_LIMIT, name)
	    .data;
}

/* The browser is to run our one script, and fetch nothing. */
static const char *policy_for(const char *script)
{
	struct sha256 *hash = sha256_begin();
	struct buffer digest = { 0 };
	uint8_t sum[SHA256_SIZE];

	sha256_add(hash, script, strlen(script));
	sha256_end(hash, sum);
	text_base64(&digest, sum, sizeof(sum));
	return format("default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src "
		      "'sha256-%s'; base-uri 'none'",
	    digest.data);
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *style = read_part("page.css"), *body = read_part("page.html"),
		   *script = read_part("page.js");
	cJSON *facts = json_object(), *result = json_object();

	options_expect(&arguments, 2, 2);
	struct store store = store_find_copy(arguments.operands.items[0]);

	output = output_open(arguments.operands.items[1]);
	confine(&(struct confinement){ output.needs.calls | CALLS_READ,
	    .folder = output.needs.folder, .readable = WORDS(store.path) });
	int given = option_descriptor(&arguments, "--verdict-fd", false);
	cJSON *verdict = json_set(facts, "verdict",
	    given < 0 ? verify_everything(&store) : json_copy(json_read_back(given)));

	if (given >= 0)
		store_enter_bag(&store);
	int64_t newest = store_newest(&store);

	if (!newest)
		die(EXIT_REFUSED, "no-generation", "%s has never been started", store.path);
	int64_t generation = require_integer("--generation",
	    option_value(&arguments, "--generation", format("%" PRId64, newest)), 1, newest);

	cJSON_DeleteItemFromObjectCaseSensitive(verdict, "session_dir");
	record_bring_up_to_date(
	    json_set(facts, "record", json_copy(store_load_whole(&store, generation))));
	json_set(facts, "logs", read_logs(&store, generation));
	json_merge(result, verdict, WORDS("verified"));
	json_set_integer(result, "generation", generation);
	emit(format(
	    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	    "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n<style>\n%s</style>\n%s",
	    policy_for(script), style, body));
	emit_data("facts", facts);
	emit_log(&store, generation, result);
	emit(format("<script>%s</script>\n</html>\n", script));
	output_finish(output, &(struct buffer){ 0 }, result);
	json_write(output.descriptor == 1 ? 2 : 1, result);
	return EXIT_DONE;
}
