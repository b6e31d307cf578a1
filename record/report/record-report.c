/*
 * record-report: write a generation as one HTML page. But for its headline, the record goes in as
 * data, and the page's script builds what is shown.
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
#include "lib/session/trace-files.h"
#include "lib/session/trace-line.h"
#include "record/action-log.h"
#include "record/report/headline.h"
#include "record/trace/account.h"

enum { PART_LIMIT = 1 << 20, LOG_SHOWN = 1 << 20 };

#define HEADLINE_PLACE "<!--headline-->"
/* Each after those that it imports. */
#define MODULES                                                                                    \
	"text.js", "steps.js", "frames.js", "views.js", "figures.js", "sections.js", "page.js"

static const struct syntax syntax = {
	"record-report [--generation N] [--index PATH] [--verdict-fd N] DIR OUTPUT",
	"generation= index= verdict-fd=", .command_at = 0
};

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

static void emit_bytes(const char *before, const struct buffer *bytes, const char *after)
{
	struct buffer text = { 0 };

	buffer_append_string(&text, before);
	text_base64(&text, bytes->data, bytes->length);
	buffer_append_string(&text, after);
	emit(text.data);
	free(text.data);
}

static bool read_picture(const struct store *store, const cJSON *entry, struct buffer *file)
{
	const char *name = json_string(json_get(entry, "screenshot"), "name");

	return name && !strchr(name, '/') &&
	    read_file(
		store->folder, format(SESSION_SCREENSHOTS "/%s.png", name), PNG_FILE_LIMIT, file);
}

/* Each different picture once, under the digest that the file has now. A changed one so shows as
 * missing. */
static void emit_picture(const struct store *store, const cJSON *entry, cJSON *emitted)
{
	struct buffer file = { 0 };

	if (!read_picture(store, entry, &file))
		return;
	struct digest digest = digest_bytes(file.data, file.length);

	if (!json_get(emitted, digest.text))
		emit_bytes(format("<script type=\"text/plain\" id=\"png-%s\">", digest.text), &file,
		    "</script>\n");
	json_set_bool(emitted, digest.text, true);
	free(file.data);
}

/* A damaged line is left out; the verdict names it. */
static cJSON *read_entries(const struct store *store, int64_t generation)
{
	FILE *stream = fdopen(open_regular(store->folder, action_log_name(generation)), "r");
	struct buffer line = { 0 };
	cJSON *entries = json_array();

	while (stream && read_log_line(stream, &line)) {
		cJSON *entry = json_parse_object(line.data, line.length);

		if (entry)
			cJSON_Delete(record_bring_up_to_date(json_append(entries, entry)));
	}
	return entries;
}

static void emit_entries(const struct store *store, const cJSON *entries, cJSON *result)
{
	cJSON *emitted = json_object();

	json_each (entry, entries) {
		emit_picture(store, entry, emitted);
		emit_data("entry", json_copy(entry));
	}
	json_set_integer(result, "log_lines", cJSON_GetArraySize(entries));
	json_set_integer(result, "pictures", cJSON_GetArraySize(emitted));
}

/* A batch that is not as the index says stays out, and its line says why. */
static void emit_trace(const struct store *store, int64_t generation, cJSON *result)
{
	FILE *index = trace_index_open(store->folder, generation);
	struct buffer bytes = { 0 };
	int64_t frames = 0;

	for (cJSON *line; (line = trace_index_next(index)); emit_data("trace", line)) {
		if (!trace_line_is(line, "frames"))
			continue;
		enum batch_state state = trace_read_batch(store->folder, generation, line, &bytes);

		if (state == BATCH_INTACT) {
			emit_bytes(format("<script type=\"text/plain\" id=\"batch-%" PRId64 "\">",
				       json_integer(line, "seq", 0)),
			    &bytes, "</script>\n");
			frames += cJSON_GetArraySize(json_get(line, "frames"));
		} else if (state == BATCH_WITHHELD) {
			json_set_string(line, "absence", "withheld");
		} else {
			json_set_string(line, "absence",
			    state == BATCH_MISSING && json_string(line, "expires_at") ? "expired" :
											"damaged");
		}
	}
	json_set_integer(result, "frames", frames);
}

/* For where the script cannot run. It removes this. */
static void emit_still(const struct store *store, const cJSON *entries, bool failed)
{
	const cJSON *last = NULL;
	struct buffer file = { 0 };

	json_each (entry, entries)
		if (text_equal(json_string(entry, "action"), "screenshot") &&
		    json_get(entry, "screenshot"))
			last = entry;
	emit(
	    "<div id=\"still\"><p>The steps need JavaScript, which is blocked here. Save this page "
	    "and open it; it uses no network.</p>\n");
	if (failed && read_picture(store, last, &file) &&
	    text_equal(digest_bytes(file.data, file.length).text,
		json_string(json_get(last, "result"), "png_sha256")))
		emit_bytes(
		    "<img alt=\"The last picture\" src=\"data:image/png;base64,", &file, "\">");
	emit("</div>\n");
}

/* A script that an operator attached set the session up or checked it, and is not its subject. */
static const cJSON *find_ending(const cJSON *record, const cJSON *entries)
{
	const cJSON *ending = NULL;

	json_each (entry, entries)
		if (text_is_among(json_string(entry, "action"), WORDS("play", "replay")) &&
		    !json_get(entry, "by"))
			ending = entry;
	return json_get(record, SCRIPT_ENDING) ? json_get(record, SCRIPT_ENDING) : ending;
}

/* The verdict on the session has one answer for all of its generations. */
static void judge_input(const struct store *store, int64_t generation, struct headline *headline)
{
	struct verdict verdict = { .store = store };
	cJSON *account = json_object();

	verify_generation(&verdict, generation);
	trace_describe(&verdict, account);
	headline->unaccounted_input = json_get(account, "unaccounted_input");
	headline->observer = verdict.trace.observer;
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

/* A page cannot load modules from itself, so they are joined. */
static const char *read_script(void)
{
	struct buffer script = { 0 };

	for (const char *const *name = WORDS(MODULES); *name; name++) {
		struct list lines = text_lines(copy_string(read_part(*name)));

		for (const char **line = lines.items; line < lines.items + lines.count; line++)
			if (!text_starts_with(*line, "import "))
				buffer_append_string(&script,
				    format("%s\n",
					*line +
					    (text_starts_with(*line, "export ") ?
						    strlen("export ") :
						    0)));
	}
	return buffer_string(&script);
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

static void emit_top(
    const char *policy, const char *style, const char *body, const struct headline *headline)
{
	const char *place = strstr(body, HEADLINE_PLACE);

	if (!place)
		die(EXIT_SYSTEM, "missing-dependency", "page.html is not this release's");
	emit(format("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		    "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n"
		    "<title>%s</title>\n<style>\n%s</style>\n%.*s%s%s",
	    policy, headline_title(headline), style, (int)(place - body), body,
	    headline_markup(headline), place + strlen(HEADLINE_PLACE)));
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *style = read_part("page.css"), *body = read_part("page.html"),
		   *script = read_script();
	cJSON *facts = json_object(), *result = json_object();

	options_expect(&arguments, 2, 2);
	struct store store = store_find_copy(arguments.operands.items[0]);

	store.observed = trace_ask_once(store.folder, TRACE_STORE).observed;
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
	cJSON *record = store_load_whole(&store, generation),
	      *entries = read_entries(&store, generation);

	record_bring_up_to_date(record);
	struct headline headline = { record, verdict, find_ending(record, entries),
		.index = option_value(&arguments, "--index", NULL) };

	judge_input(&store, generation, &headline);
	json_set(facts, "record", json_copy(record));
	json_set(facts, "logs", read_logs(&store, generation));
	json_merge(result, verdict, WORDS("verified"));
	json_set(result, "unaccounted_input", json_copy(headline.unaccounted_input));
	json_set_integer(result, "generation", generation);
	emit_top(policy_for(script), style, body, &headline);
	emit_still(&store, entries, headline_is_failure(&headline));
	emit_data("facts", facts);
	emit_entries(&store, entries, result);
	emit_trace(&store, generation, result);
	emit(format("<script type=\"module\">%s</script>\n</html>\n", script));
	output_finish(output, &(struct buffer){ 0 }, result);
	json_write(output.descriptor == 1 ? 2 : 1, result);
	return EXIT_DONE;
}
