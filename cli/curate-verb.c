/* curate: publish one picture, with what a reader needs to trace it, and nothing else of the
 * session. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "cli/verbs.h"
#include "lib/base/box.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/output-file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/command/evidence.h"
#include "lib/session/summary.h"

#define CATALOG "catalog.json"
#define PLACEHOLDER "TODO: screenshot pending rights review"
#define STATEMENTS "--purpose", "--basis", "--alt"

static void require_review(const struct arguments *arguments)
{
	struct list missing = { 0 };

	for (const char *const *option = WORDS(STATEMENTS); *option; option++) {
		const char *text = option_value(arguments, *option, "");

		list_add_if(&missing, !text[strspn(text, " \t\r\n")], *option);
	}
	if (!missing.count)
		return;
	die_add_details("{\"placeholder\":\"" PLACEHOLDER "\"}");
	die(EXIT_REFUSED, "pending-review",
	    "nothing was copied, for lack of %s; until the review is done, write: " PLACEHOLDER,
	    list_join(&missing, " and "));
}

static const cJSON *find_capture(const struct evidence *evidence, const char *choice)
{
	const cJSON *found = NULL;
	struct list names = { 0 };

	json_each (entry, evidence->entries)
		if (text_equal(json_string(entry, "action"), "screenshot") &&
		    picture_is_called(entry, choice))
			list_add(
			    &names, json_string(json_get(found = entry, "screenshot"), "name"));
	if (names.count > 1)
		die(EXIT_REFUSED, "ambiguous-image", "\"%s\" could be %.500s; give its number",
		    choice, list_join(&names, " or "));
	if (!found || !evidence_picture(evidence, found))
		die(EXIT_REFUSED, "no-file",
		    found ? "the picture %s is no longer kept" :
			    "that generation has no picture \"%s\"; see --generation",
		    choice);
	return found;
}

static cJSON *describe_shutdown(const cJSON *record)
{
	const cJSON *dialogue = configuration_of(record)->shutdown;
	cJSON *shutdown = json_object();

	json_merge(shutdown, record,
	    WORDS("status", "ended_by", "exit", "forced_stop", "state_may_be_incomplete",
		DIALOGUE_FIELDS));
	json_each (fact, json_get(dialogue, "facts"))
		json_merge(shutdown, record, WORDS(fact->string));
	return shutdown;
}

static void describe_source(cJSON *asset, const struct evidence *evidence, const cJSON *entry)
{
	cJSON *raw = json_set(asset, "raw", json_object()),
	      *prefix = json_set(asset, "action_prefix", json_object());

	json_merge(raw, evidence->record, WORDS("session", "generation"));
	json_set_string(raw, "file", path_name(evidence_picture(evidence, entry)));
	json_merge(
	    raw, json_get(entry, "result"), WORDS("width", "height", "png_sha256", "pixel_sha256"));
	json_merge(raw, entry, WORDS("time"));
	json_set_integer(prefix, "count", json_integer(entry, "seq", 1) - 1);
	json_set(prefix, "head", json_copy(json_get(entry, "prev")));
	json_set(asset, "shutdown", describe_shutdown(evidence->record));
}

static struct buffer read_picture(
    const struct arguments *arguments, const char *path, const cJSON *entry, cJSON *asset)
{
	const char *crop = option_value(arguments, "--crop", NULL);
	struct buffer png = read_input(path, PNG_FILE_LIMIT, path);
	const cJSON *facts = json_get(entry, "result");

	if (!text_equal(digest_bytes(png.data, png.length).text, json_string(facts, "png_sha256")))
		die(EXIT_REFUSED, "verification-failed", "%s has just changed", path);
	json_set(asset, "crop", crop ? box_json(require_box("--crop", crop)) : json_text(NULL));
	if (crop) {
		struct called cropped = call(
		    LIBEXEC_FOLDER "/xshot-files", WORDS("crop", "--", crop, "-", "-"), &png, true);

		if (!cropped.ok)
			die_usage("%s", json_string(cropped.said, "message"));
		png = cropped.bytes;
		facts = cropped.said;
	}
	json_merge(asset, facts, WORDS("width", "height", "png_sha256", "pixel_sha256"));
	return png;
}

/* Holds the catalog's lock from here on. */
static cJSON *open_catalog(const char *folder)
{
	const char *path = format("%s/" CATALOG, folder);
	cJSON *catalog = json_object();

	if (!path_make(folder, 0777) ||
	    flock(open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), LOCK_EX) < 0)
		die_system("cannot open the catalog %s", folder);
	json_set_integer(catalog, "schema", RECORD_SCHEMA);
	json_set(catalog, "assets", json_array());
	if (access(path, F_OK) == 0)
		catalog = json_read_input(path, path);
	if (json_integer(catalog, "schema", 0) > RECORD_SCHEMA)
		die(EXIT_REFUSED, "newer-schema",
		    "%s was written by a newer xwitness; upgrade to add to it", path);
	if (!cJSON_IsArray(json_get(catalog, "assets")))
		die(EXIT_USAGE, "bad-json", "%s has no list of \"assets\"", path);
	return catalog;
}

/* The same picture again only renews what is said of it. */
static void publish(const char *folder, cJSON *asset, const struct buffer *png)
{
	cJSON *catalog = open_catalog(folder), *assets = json_get(catalog, "assets"),
	      *earlier = NULL;
	const char *name = json_string(asset, "file"), *path = format("%s/%s", folder, name);
	struct digest digest = { "" };
	struct buffer text = { 0 };

	digest_file(AT_FDCWD, path, &digest, &(int64_t){ 0 });
	if (faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) == 0 &&
	    !text_equal(digest.text, json_string(asset, "png_sha256")))
		die(EXIT_USAGE, "bad-file", "%s is another picture; choose a --name", path);
	json_each (other, assets)
		earlier = text_equal(json_string(other, "file"), name) ? other : earlier;
	json_merge(earlier ? earlier : json_append(assets, json_object()), asset, NULL);
	buffer_append_string(&text, json_indented(catalog));
	/* The entry first: no picture is to be there without its basis. */
	output_publish(format("%s/" CATALOG, folder), &text);
	output_publish(path, png);
	json_set_string(asset, "path", path);
}

/* A path says which record and generation it is of. */
static struct evidence open_source(
    const struct arguments *arguments, struct session *session, const char *choice)
{
	const char *from = option_value(arguments, "--from", NULL), *dot = strrchr(choice, '.');

	if (!strchr(choice, '/')) {
		if (!from)
			session_require(session);
		return evidence_open(from ? evidence_locate(from) : session->path,
		    option_value(arguments, "--generation", NULL));
	}
	option_needs(
	    arguments, WORDS("--from", "--generation"), false, "a number or a label, not a path");
	const cJSON *sidecar = text_equal(dot, ".png") ?
	    json_read_file(AT_FDCWD, format("%.*s.json", (int)(dot - choice), choice)) :
	    NULL;

	if (!json_get(sidecar, "generation"))
		die(EXIT_USAGE, "bad-file", "%s is not a picture in a session's folder", choice);
	const char *record = format("%s/..", path_parent(choice)), *bag = format("%s/..", record);

	return evidence_open(text_equal(evidence_payload(bag), bag) ? record : bag,
	    json_compact(json_get(sidecar, "generation")));
}

int verb_curate(const struct arguments *arguments, struct session *session)
{
	cJSON *asset = json_object();

	require_review(arguments);
	options_expect(arguments, 2, 2);
	const char *choice = arguments->operands.items[0];
	struct evidence evidence = open_source(arguments, session, choice);
	const cJSON *entry = find_capture(&evidence, path_name(choice));
	const char *path = evidence_picture(&evidence, entry),
		   *name = option_value(arguments, "--name", path_name(path));

	require_plain_name("the name", name);
	if (!record_has_ended(evidence.record))
		die(EXIT_REFUSED, "already-running",
		    "the catalog says how the session ended, so stop it first");
	json_set_string(asset, "file",
	    strlen(name) > 4 && strcasecmp(name + strlen(name) - 4, ".png") == 0 ?
		name :
		format("%s.png", name));
	for (const char *const *option = WORDS(STATEMENTS); *option; option++)
		json_set_string(asset, *option + 2, option_value(arguments, *option, NULL));
	json_set_bool(asset, "excluded_from_project_license", true);
	struct buffer png = read_picture(arguments, path, entry, asset);

	describe_source(asset, &evidence, entry);
	publish(arguments->operands.items[1], asset, &png);
	json_print(asset);
	return EXIT_DONE;
}
