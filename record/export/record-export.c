/* record-export: write a session's records into an empty folder, as a BagIt bag. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/options.h"
#include "lib/base/path.h"
#include "record/bag.h"
#include "record/export/rewrite.h"
#include "record/verify.h"

static const struct syntax syntax = {
	"record-export [--no-pixels] [--signed] SESSION-DIR EMPTY-DIR", "no-pixels signed",
	.command_at = 0
};

static struct buffer text_as_file(const char *text)
{
	return (struct buffer){ copy_string(text), strlen(text), 0 };
}

static cJSON *make_statement(
    const struct rewriting *rewriting, const char *manifest, bool is_signed)
{
	struct store copy = { BAG_PAYLOAD, .folder = open_folder(rewriting->bag, BAG_PAYLOAD) };
	cJSON *statement = json_object(), *subject = json_object(), *claims = json_object();

	json_set_string(statement, "_type", "https://in-toto.io/Statement/v1");
	json_set_string(subject, "name", BAG_MANIFEST);
	json_set_string(json_set(subject, "digest", json_object()), "sha256", manifest);
	json_append(json_set(statement, "subject", json_array()), subject);
	json_set_string(statement, "predicateType", format(BAG_PREDICATE "%d", RECORD_SCHEMA));
	json_set_string(claims, "exported_at", clock_utc().text);
	json_set_bool(claims, "signed", is_signed);
	json_set_bool(claims, "pixels", rewriting->pixels);
	json_set(claims, "generations", bag_generations(&copy));
	json_set(claims, "source_generations", bag_generations(rewriting->from));
	json_set(statement, "predicate", claims);
	return statement;
}

static cJSON *write_tags(const struct rewriting *rewriting, bool is_signed)
{
	int bag = rewriting->bag;
	struct list files = bag_list(bag, BAG_PAYLOAD);
	cJSON *result = json_object();
	int64_t bytes = 0;
	const char *manifest = bag_put(bag, BAG_MANIFEST, bag_manifest(bag, files.items, &bytes));

	bag_put(bag, BAG_DECLARATION, text_as_file(BAG_DECLARED));
	bag_put(bag, BAG_INFORMATION,
	    text_as_file(format("Bag-Software-Agent: xwitness " VERSION
				"\nBagging-Date: %.10s\nPayload-Oxum: %" PRId64 ".%zu\n",
		clock_utc().text, bytes, files.count)));
	bag_put(bag, BAG_STATEMENT, json_as_file(make_statement(rewriting, manifest, is_signed)));
	json_set_integer(result, "files", (int64_t)files.count);
	json_set_integer(result, "bytes", bytes);
	json_set_bool(result, "signed", is_signed);
	json_set_bool(result, "pixels", rewriting->pixels);
	json_set_string(result, "tagmanifest_sha256",
	    bag_put(bag, BAG_TAG_MANIFEST, bag_manifest(bag, WORDS(BAG_TAG_FILES), &bytes)));
	return result;
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 2, 2);
	struct store store = store_find_copy(arguments.operands.items[0]);
	struct rewriting rewriting = { &store, open_folder(AT_FDCWD, arguments.operands.items[1]),
		!option_given(&arguments, "--no-pixels"), { { 0 } } };
	const char *real = realpath(store.path, NULL);

	if (rewriting.bag < 0 || !real)
		die_system("cannot open %s", arguments.operands.items[1]);
	scrub_add_folder(&rewriting.scrubber, path_parent(real));
	scrub_add_folder(&rewriting.scrubber, getenv("HOME"));
	scrub_add_folder(&rewriting.scrubber, path_parent(path_installed(BIN_FOLDER)));
	confine(&(struct confinement){
	    CALLS_READ | CALLS_WRITE, .folder = rewriting.bag, .readable = WORDS(real) });
	if (!json_true(verify_or_die(&store), "ended"))
		die(EXIT_REFUSED, "already-running",
		    "the session has not ended, so its record is not final; stop it first");
	rewrite_session(&rewriting);
	verify_or_die(
	    &(struct store){ BAG_PAYLOAD, .folder = open_folder(rewriting.bag, BAG_PAYLOAD) });
	json_print(write_tags(&rewriting, option_given(&arguments, "--signed")));
	return EXIT_DONE;
}
