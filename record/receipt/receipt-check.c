/* receipt-check: whether a receipt shows all that it must. What is absent counts against it. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/json.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"

#define KIND "xwitness-desktop-receipt"
#define CLAIM "x11-on-xvfb"
#define FIXTURE "tests/desktop/"

enum { LONGEST_TEXT = 120 };

struct receipt {
	const cJSON *json;
	int root;
};

static bool is_digest(const cJSON *object, const char *key)
{
	const char *text = json_string(object, key);

	return text && strlen(text) == DIGEST_DIGITS && !text[strspn(text, "0123456789abcdef")];
}

static bool lists(const cJSON *array, const char *text)
{
	json_each (item, array)
		if (text_equal(cJSON_GetStringValue(item), text))
			return true;
	return false;
}

/* Every key that a receipt has, at any depth, but for the names of its source files. */
static const char *const known_keys[] = { "schema", "kind", "created_at", "claims", "boundary",
	"runtime", "xwitness", "system", "x_vendor", "x_release", "target", "toolkit",
	"browser_libraries", "programs", "panel", "native", "extensions", "xinput-send", "xshot",
	"xa11y", "xselection", "Xvfb", "displays", "width", "height", "depth", "width_mm",
	"height_mm", "scale", "accessibility", "self_reported", "window", "entry", "button", "role",
	"name", "matches", "occlusion", "refusals", "events_while_occluded", "occluder_exited",
	"captures", "screen", "bytes", "mode", "path", "png_sha256", "pixel_sha256", "redactions",
	"sensitive_pixels", "actions", "action", "outcome", "error", "anchored", "transaction",
	"expected", "observed", "source_sha256", "pasted_sha256", "clipboard_sha256", "pixels",
	"files_searched", "files_with_raw_pixels", "retention", "milliseconds", "pictures_left",
	"expired", "cleanup", "processes_gone", "socket_gone", "scratch_gone", "files_gone",
	"sources", NULL };

/* The first part that could hide pixels, text or a socket's path; or NULL. */
static const cJSON *find_stranger(const cJSON *container)
{
	json_each (item, container) {
		const char *text = cJSON_GetStringValue(item);
		bool known = !item->string || text_is_among(item->string, known_keys) ||
		    text_equal(container->string, "sources");
		const cJSON *stranger =
		    !known || (text && (strchr(text, '/') || strlen(text) > LONGEST_TEXT)) ?
		    item :
		    find_stranger(item);

		if (stranger)
			return stranger;
	}
	return NULL;
}

/* Each returns what is wrong, or NULL. */

static const char *check_contents(const struct receipt *receipt)
{
	const cJSON *stranger = find_stranger(receipt->json),
		    *runtime = json_get(receipt->json, "runtime");

	if (stranger)
		return format("its \"%.40s\" is not a field that a receipt may have",
		    stranger->string ? stranger->string : "list");
	if (json_string(receipt->json, "created_at") && json_string(runtime, "xwitness") &&
	    json_string(runtime, "system") && json_string(runtime, "x_vendor") &&
	    json_integer(runtime, "x_release", 0) > 0)
		return NULL;
	return "it does not say when it was made, or which versions ran";
}

static const char *check_claims(const struct receipt *receipt)
{
	const cJSON *claims = json_get(receipt->json, "claims");

	if (cJSON_IsArray(claims) && cJSON_GetArraySize(claims) == 1 && lists(claims, CLAIM) &&
	    text_equal(json_string(receipt->json, "boundary"),
		"X11 on Xvfb only: nothing about Wayland, other systems, real monitors or anyone's "
		"own desktop"))
		return NULL;
	return "it claims something other than X11 on Xvfb, which is all that the fixture can show";
}

static const char *check_target(const struct receipt *receipt)
{
	const cJSON *target = json_get(receipt->json, "target"),
		    *browsers = json_get(target, "browser_libraries");
	const char *toolkit = json_string(target, "toolkit");

	if (toolkit && text_starts_with(toolkit, "GTK 3.") && cJSON_IsArray(browsers) &&
	    !json_first(browsers) && is_digest(json_get(target, "programs"), "target") &&
	    is_digest(json_get(target, "programs"), "panel"))
		return NULL;
	return "the target was not a native GTK 3 program, or had a browser engine in it";
}

static const char *check_native(const struct receipt *receipt)
{
	const cJSON *native = json_get(receipt->json, "native");

	if (!lists(json_get(native, "extensions"), "XTEST"))
		return "the X server had no XTEST, so the input was not native";
	for (const char *const *tool = WORDS("xinput-send", "xshot", "xa11y", "xselection"); *tool;
	     tool++)
		if (!is_digest(json_get(native, "programs"), *tool))
			return format("the native tool %s is not on record", *tool);
	return NULL;
}

static const char *check_screens(const struct receipt *receipt)
{
	const char *seen[2] = { NULL, NULL };

	json_each (capture, json_get(receipt->json, "captures")) {
		int64_t screen = json_integer(capture, "screen", -1);

		if ((screen == 0 || screen == 1) && is_digest(capture, "pixel_sha256") &&
		    is_digest(capture, "png_sha256") && json_integer(capture, "bytes", 0) > 0)
			seen[screen] = json_string(capture, "pixel_sha256");
	}
	if (cJSON_GetArraySize(json_get(receipt->json, "displays")) >= 2 && seen[0] && seen[1] &&
	    !text_equal(seen[0], seen[1]))
		return NULL;
	return "it does not show two screens, each with a capture of its own";
}

static const char *check_scale(const struct receipt *receipt)
{
	json_each (display, json_get(receipt->json, "displays")) {
		const cJSON *scale = json_get(display, "scale");
		double measured = screen_scale(
		    json_integer(display, "width", 0), json_integer(display, "width_mm", 0));

		if (!cJSON_IsNumber(scale) || scale->valuedouble != measured || measured <= 1)
			return "a screen's scale is not above 1, or is not what its pixels and "
			       "millimetres give";
	}
	return NULL;
}

static const char *check_accessibility(const struct receipt *receipt)
{
	static const struct {
		const char *key, *role, *name;
	} parts[] = {
		{ "window", "frame", "Fixture target" },
		{ "entry", "text", "Paste here" },
		{ "button", "button", "Commit" },
	};

	for (size_t i = 0; i < LENGTH(parts); i++) {
		const cJSON *found =
		    json_get(json_get(receipt->json, "accessibility"), parts[i].key);
		const char *role = json_string(found, "role");

		/* Newer AT-SPI calls a push button a button. */
		if (json_integer(found, "matches", 0) != 1 ||
		    !text_equal(text_equal(role, "push button") ? "button" : role, parts[i].role) ||
		    !text_equal(json_string(found, "name"), parts[i].name))
			return format(
			    "accessibility did not find exactly the one %s", parts[i].key);
	}
	return NULL;
}

static const char *check_refusal(const struct receipt *receipt)
{
	const cJSON *occlusion = json_get(receipt->json, "occlusion");

	if (lists(json_get(occlusion, "refusals"), "no-anchor") &&
	    lists(json_get(occlusion, "refusals"), "occluded") &&
	    json_integer(occlusion, "events_while_occluded", -1) == 0)
		return NULL;
	return "input was not refused while the occluder was up";
}

/* Going by the log: refusals, then the occluder's end, and only then the three steps. */
static const char *check_recovery(const struct receipt *receipt)
{
	const char *const *step = WORDS("window-close", "mouse-click", "key", "mouse-click");
	bool refused = false, early = false;

	json_each (action, json_get(receipt->json, "actions")) {
		const char *name = json_string(action, "action");
		bool succeeded = text_equal(json_string(action, "outcome"), "succeeded");
		bool input =
		    !text_is_among(name, WORDS("screenshot", "clipboard-set", "window-close"));

		if (succeeded && refused && text_equal(name, *step) &&
		    (!input || json_true(action, "anchored")))
			step++;
		else if (input && !text_equal(json_string(action, "outcome"), "refused"))
			early = true;
		refused =
		    refused || (input && text_equal(json_string(action, "outcome"), "refused"));
	}
	if (!*step && !early && json_true(json_get(receipt->json, "occlusion"), "occluder_exited"))
		return NULL;
	return "the input did not follow the occluder's exit and a fresh sight of the anchor";
}

static const char *check_transaction(const struct receipt *receipt)
{
	const cJSON *transaction = json_get(receipt->json, "transaction"),
		    *observed = json_get(transaction, "observed");

	for (const char *const *key = WORDS("source_sha256", "pasted_sha256", "clipboard_sha256");
	     *key; key++)
		if (!is_digest(observed, *key) ||
		    !text_equal(json_string(observed, *key),
			json_string(json_get(transaction, "expected"), *key)))
			return format("the target's own %s is not the expected one", *key);
	return NULL;
}

static const char *check_pixels(const struct receipt *receipt)
{
	const cJSON *pixels = json_get(receipt->json, "pixels");
	int64_t redactions = 0;

	json_each (capture, json_get(receipt->json, "captures")) {
		if (json_integer(capture, "sensitive_pixels", -1) != 0 ||
		    !text_equal(json_string(capture, "mode"), "0600"))
			return "a capture had sensitive pixels in it, or was readable by others";
		redactions += json_integer(capture, "redactions", 0);
	}
	if (redactions > 0 && json_integer(pixels, "files_searched", 0) > 0 &&
	    json_integer(pixels, "files_with_raw_pixels", -1) == 0)
		return NULL;
	return "raw pixels were written, or nothing was redacted";
}

static const char *check_retention(const struct receipt *receipt)
{
	const cJSON *retention = json_get(receipt->json, "retention"),
		    *captures = json_get(receipt->json, "captures");
	bool kept = json_integer(retention, "milliseconds", -1) != 0 ||
	    json_integer(retention, "pictures_left", -1) != 0 ||
	    json_integer(retention, "expired", -1) != cJSON_GetArraySize(captures);

	json_each (capture, captures)
		kept = kept || !cJSON_IsNull(json_get(capture, "path"));
	return kept ? "a screenshot was kept past its expiry" : NULL;
}

static const char *check_cleanup(const struct receipt *receipt)
{
	for (const char *const *fact =
		 WORDS("processes_gone", "socket_gone", "scratch_gone", "files_gone");
	     *fact; fact++)
		if (!json_true(json_get(receipt->json, "cleanup"), *fact))
			return format(
			    "the cleanup was not seen to be complete: %s is not true", *fact);
	return NULL;
}

static const char *check_sources(const struct receipt *receipt)
{
	const cJSON *sources = json_get(receipt->json, "sources");
	struct list files = { 0 };
	struct digest digest;
	int64_t size;

	if (!list_folder(receipt->root, FIXTURE ".", &files) || !files.count)
		return "there is no " FIXTURE " here to compare it with; see --sources";
	for (size_t i = 0; i < files.count; i++) {
		const char *path = format(FIXTURE "%s", files.items[i]);

		if (!digest_file(receipt->root, path, &digest, &size) ||
		    !text_equal(digest.text, json_string(sources, path)))
			return format("%s is not the source that it was made from", path);
	}
	return (size_t)cJSON_GetArraySize(sources) == files.count ?
	    NULL :
	    "it was made from source files that are gone";
}

static const struct {
	const char *reason;
	const char *(*check)(const struct receipt *);
} checks[] = {
	{ "unexpected-contents", check_contents },
	{ "overclaim", check_claims },
	{ "browser-substitution", check_target },
	{ "missing-capability", check_native },
	{ "single-display", check_screens },
	{ "unscaled", check_scale },
	{ "accessibility-mismatch", check_accessibility },
	{ "no-occlusion-refusal", check_refusal },
	{ "no-occlusion-recovery", check_recovery },
	{ "transaction-mismatch", check_transaction },
	{ "raw-pixels", check_pixels },
	{ "retained-screenshot", check_retention },
	{ "incomplete-cleanup", check_cleanup },
	{ "stale-sources", check_sources },
};

static const struct syntax syntax = { "receipt-check [--sources DIR] FILE", .options = "sources=" };

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 1, 1);
	const char *path = arguments.operands.items[0],
		   *root = option_value(&arguments, "--sources", ".");
	struct receipt receipt = { NULL, open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC) };
	cJSON *result = json_object(), *problems = json_array();

	if (dup2(open_input(path), STDIN_FILENO) < 0)
		die_system("cannot read %s", path);
	confine(&(struct confinement){ CALLS_READ, .folder = receipt.root });
	receipt.json = json_read_input("-", path);
	if (!text_equal(json_string(receipt.json, "kind"), KIND) ||
	    json_integer(receipt.json, "schema", 0) < 1)
		die(EXIT_USAGE, "bad-file", "%s is not a receipt of the desktop fixture", path);
	if (json_integer(receipt.json, "schema", 0) > RECORD_SCHEMA)
		die(EXIT_REFUSED, "newer-schema",
		    "%s was written by a newer xwitness; upgrade to check it", path);
	for (size_t i = 0; i < LENGTH(checks); i++) {
		const char *wrong = checks[i].check(&receipt);
		cJSON *problem = wrong ? json_append(problems, json_object()) : NULL;

		if (problem) {
			json_set_string(problem, "reason", checks[i].reason);
			json_set_string(problem, "problem", wrong);
		}
	}
	json_set_bool(result, "verified", !json_first(problems));
	json_set(result, "problems", problems);
	if (json_first(problems)) {
		die_add_details(json_compact(result));
		die(EXIT_REFUSED, "verification-failed", "%s: %s", path,
		    json_string(json_first(problems), "problem"));
	}
	json_merge(result, receipt.json, WORDS("claims", "boundary"));
	json_print(result);
	return EXIT_DONE;
}
