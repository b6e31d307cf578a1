/* recordctl: the one writer of a session's records, and their checker. It never talks to X. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "record/action-log.h"
#include "record/controls.h"
#include "record/generation.h"
#include "record/logging.h"
#include "record/recording.h"
#include "record/retention.h"
#include "record/takeover.h"
#include "record/trace/follower.h"
#include "record/verify.h"

static const char usage[] =
    "recordctl begin | set | amend | end | conclude DIR < FACTS\n"
    "       recordctl note DIR KEY [PROGRAM [ARG...]]\n"
    "       recordctl exited DIR KEY CODE SIGNAL EVIDENCE\n"
    "       recordctl input | resident | wait [--join-fd N] [--timeout S] DIR TOOL [ARG...]\n"
    "       recordctl capture [--join-fd N] [--timeout S] [--label L] [--stdout] DIR TOOL "
    "[ARG...]\n"
    "       recordctl event DIR ACTION < FACTS\n"
    "       recordctl decide [--attempt ID] DIR pause | resume | approve | deny\n"
    "       recordctl takeover | ask-help DIR < FACTS\n"
    "       recordctl handback DIR\n"
    "       recordctl follow-screen | follow-input [--notify-fd N] DIR TOOL [ARG...]\n"
    "       recordctl actions [--generation N] DIR\n"
    "       recordctl verify | prune DIR\n"
    "       recordctl verify-receipt [--sources DIR] FILE";

static const char *directory(const struct arguments *arguments)
{
	char *path = copy_string(arguments->operands.items[0]);

	/* A final slash would defeat O_NOFOLLOW, and leave the session without a name. */
	for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
		path[--length] = '\0';
	return path;
}

static struct store open_confined(const struct arguments *arguments)
{
	struct store store = store_open(directory(arguments));

	recording_join_trace(&store);
	store_confine(&store, 0);
	return store;
}

static int run_begin(const struct arguments *arguments)
{
	cJSON *facts = json_read_input("-", "standard input");
	struct store store = { directory(arguments),
		.folder = session_folder_create(directory(arguments)) };

	store_confine(&store, 0);
	generation_begin(&store, facts);
	return EXIT_DONE;
}

static int run_set(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);

	generation_amend(&store, json_read_input("-", "standard input"), NULL);
	return EXIT_DONE;
}

static int run_amend(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);
	cJSON *facts = json_read_input("-", "standard input");
	const cJSON *notes = cJSON_DetachItemFromObjectCaseSensitive(facts, "provenance");

	if (notes && !cJSON_IsObject(notes))
		die_usage("\"provenance\" must be an object");
	generation_amend(&store, facts, notes);
	return EXIT_DONE;
}

static int run_end(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);

	generation_end(&store, json_read_input("-", "standard input"));
	return EXIT_DONE;
}

static int run_conclude(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);

	generation_conclude(&store, json_read_input("-", "standard input"));
	return EXIT_DONE;
}

static int run_note(const struct arguments *arguments)
{
	struct store store = store_open(directory(arguments));
	struct command command = { .words = arguments->operands.items + 2 };

	return generation_note(
	    &store, arguments->operands.items[1], arguments->operands.count > 2 ? &command : NULL);
}

static int run_exited(const struct arguments *arguments)
{
	const char *const *words = arguments->operands.items;
	struct store store = open_confined(arguments);

	require_plain_name("the evidence", words[4]);
	return generation_exited(&store, words[1], require_int("CODE", words[2], 0, 256),
	    require_int("SIGNAL", words[3], 0, 255), words[4]);
}

/* 0 if the option is not given. The tool is not to inherit it. */
static int namespace_descriptor(const struct arguments *arguments, const char *option)
{
	const char *number = option_value(arguments, option, NULL);
	int descriptor = number ? require_int(option, number, 3, INT_MAX) : 0;

	if (number && fcntl(descriptor, F_SETFD, FD_CLOEXEC) < 0)
		die_usage("descriptor %s is not open", number);
	return descriptor;
}

static struct command tool_command(const struct arguments *arguments)
{
	if (option_given(arguments, "--adopt"))
		recording_adopt(
		    require_int("--adopt", option_value(arguments, "--adopt", NULL), 1, INT_MAX));
	return (struct command){ .words = arguments->operands.items + 1,
		.namespaces = namespace_descriptor(arguments, "--join-fd"),
		.pids = namespace_descriptor(arguments, "--pids-fd") };
}

static int64_t patience(const struct arguments *arguments)
{
	return require_seconds("--timeout", option_value(arguments, "--timeout", "120"));
}

static const char *const *undo_words(const struct arguments *arguments)
{
	struct list undo = { 0 };

	list_add(&undo, arguments->operands.items[1]);
	list_extend(&undo, option_values(arguments, "--undo").items);
	return undo.count > 1 ? undo.items : NULL;
}

static int record_input(const struct store *store, const struct arguments *arguments)
{
	struct command command = tool_command(arguments);

	return log_input(store, &command, patience(arguments), undo_words(arguments),
	    option_given(arguments, "--automatic"),
	    json_first(option_objects(arguments, "--picture")));
}

static int run_input(const struct arguments *arguments)
{
	struct store store = store_open(directory(arguments));

	return record_input(&store, arguments);
}

static int run_event(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);
	enum event_kind kind = EVENT_PLAIN;

	require_plain_name("the action", arguments->operands.items[1]);
	if (option_given(arguments, "--of-agent"))
		kind = EVENT_OF_AGENT;
	if (option_given(arguments, "--as-input"))
		kind = EVENT_AS_INPUT;
	log_event(
	    &store, arguments->operands.items[1], json_read_input("-", "standard input"), kind);
	return EXIT_DONE;
}

static int run_decide(const struct arguments *arguments)
{
	const char *decision = arguments->operands.items[1];

	if (!text_is_among(decision, WORDS("pause", "resume", "approve", "deny")))
		options_refuse_verb(decision, WORDS("pause", "resume", "approve", "deny"),
		    arguments->syntax->usage);
	struct store store = open_confined(arguments);

	controls_decide(&store, decision, option_value(arguments, "--attempt", NULL));
	return EXIT_DONE;
}

static int run_takeover(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);

	takeover_begin(&store, json_read_input("-", "standard input"));
	return EXIT_DONE;
}

static int run_ask_help(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);

	takeover_request(&store, json_read_input("-", "standard input"));
	return EXIT_DONE;
}

static int run_handback(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);

	takeover_end(&store);
	return EXIT_DONE;
}

static int run_wait(const struct arguments *arguments)
{
	struct command command = tool_command(arguments);
	struct store store = store_open(directory(arguments));

	return log_wait(&store, &command, patience(arguments));
}

static int record_capture(const struct store *store, const struct arguments *arguments)
{
	struct command command = tool_command(arguments);

	return log_capture(store, &command, patience(arguments),
	    option_value(arguments, "--label", "screenshot"), option_given(arguments, "--stdout"));
}

static int run_capture(const struct arguments *arguments)
{
	if (option_given(arguments, "--stdout"))
		die_without_json();
	struct store store = store_open(directory(arguments));

	return record_capture(&store, arguments);
}

/* With --undo each command has the words of recordctl input, and without it those of capture. */
static int run_resident(const struct arguments *arguments)
{
	struct store store = store_open(directory(arguments));
	const char *const *undo = undo_words(arguments);

	recording_stay(&store, tool_command(arguments), undo);
	for (;; recording_done()) {
		struct arguments order =
		    options_parse(arguments->syntax, (char *const *)recording_next() + 2);

		if (option_given(&order, "--stdout"))
			die_without_json();
		int status = (undo ? record_input : record_capture)(&store, &order);

		if (status != EXIT_DONE || !recording_stays() || option_given(&order, "--once"))
			return status;
	}
}

/* A service inherits the keeper's lines to the rest of the tree, and has no use for them. */
static int follow(const struct arguments *arguments,
    int (*service)(const struct store *store, const char *const *tool, int ready))
{
	int ready = namespace_descriptor(arguments, "--notify-fd");

	close_other_descriptors(&ready, 1);
	struct store store = store_open(directory(arguments));

	return service(&store, arguments->operands.items + 1, ready ? ready : -1);
}

static int run_follow_screen(const struct arguments *arguments)
{
	return follow(arguments, follow_screen);
}

static int run_follow_input(const struct arguments *arguments)
{
	return follow(arguments, follow_input);
}

/* The log as one document, streamed so that its length does not matter. */
static int run_actions(const struct arguments *arguments)
{
	struct store store = store_open_copy(directory(arguments), false);
	const char *chosen = option_value(arguments, "--generation", NULL);
	int64_t generation =
	    chosen ? require_integer("--generation", chosen, 1, INT_MAX) : store_newest(&store);
	int descriptor = open_regular(store.folder, action_log_name(generation));
	FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "r");
	struct buffer line = { 0 };

	if (!stream)
		die(EXIT_REFUSED, "no-generation", "%s has no log of generation %" PRId64,
		    store.path, generation);
	die_without_json();
	printf(
	    "{\"schema\":%d,\"generation\":%" PRId64 ",\"actions\":[", RECORD_SCHEMA, generation);
	/* A last line without its newline is still being written, or never counted. */
	for (int64_t count = 0;
	     read_log_line(stream, &line) && (line.data[line.length - 1] == '\n' || !feof(stream));
	     count++) {
		cJSON *entry = json_parse_object(line.data, line.length);

		if (!entry)
			die(EXIT_REFUSED, "damaged-record",
			    "line %" PRId64 " is damaged; see verify", count + 1);
		char *text = json_compact(entry);

		printf("%s%s", count ? "," : "", text);
		free(text);
		cJSON_Delete(entry);
	}
	if (puts("]}") < 0 || fflush(stdout) != 0)
		die_system("cannot write the result");
	return EXIT_DONE;
}

static int run_verify(const struct arguments *arguments)
{
	struct store store = store_open_copy(directory(arguments), true);

	json_print(verify_or_die(&store));
	return EXIT_DONE;
}

static int run_prune(const struct arguments *arguments)
{
	struct store store = open_confined(arguments);
	cJSON *result = json_object();

	store_lock(&store, LOCK_EX);
	json_set_integer(result, "deleted", retention_prune(&store));
	json_set_string(result, "next_expiry", session_folder_next_expiry(store.folder));
	store_unlock(&store);
	json_print(result);
	return EXIT_DONE;
}

static int run_verify_receipt(const struct arguments *arguments)
{
	process_become(&(struct command){
	    .words = WORDS(path_installed(LIBEXEC_FOLDER "/receipt-check"), "--sources",
		option_value(arguments, "--sources", "."), "--", arguments->operands.items[0]) });
}

#define TOOL_USAGE(verb) "recordctl " verb " [--join-fd N] [--timeout S] DIR TOOL [ARG...]"
#define TOOL_OPTIONS "join-fd= pids-fd= adopt= timeout= "

static const struct {
	const char *name;
	int (*run)(const struct arguments *);
	size_t operands; /* exactly, or at least if a command may follow */
	struct syntax syntax;
} verbs[] = {
	{ "begin", run_begin, 1, { "recordctl begin DIR < FACTS", "", .command_at = 0 } },
	{ "set", run_set, 1, { "recordctl set DIR < FACTS", "", .command_at = 0 } },
	{ "amend", run_amend, 1, { "recordctl amend DIR < FACTS", "", .command_at = 0 } },
	{ "end", run_end, 1, { "recordctl end DIR < FACTS", "", .command_at = 0 } },
	{ "conclude", run_conclude, 1, { "recordctl conclude DIR < FACTS", "", .command_at = 0 } },
	{ "note", run_note, 2,
	    { "recordctl note DIR KEY [PROGRAM [ARG...]]", "", .command_at = 3 } },
	{ "exited", run_exited, 5,
	    { "recordctl exited DIR KEY CODE SIGNAL EVIDENCE", "", .command_at = 0 } },
	{ "input", run_input, 2,
	    { TOOL_USAGE("input [--automatic] [--picture JSON] [--undo ARG]..."),
		TOOL_OPTIONS "automatic picture= undo=", .command_at = 2 } },
	{ "resident", run_resident, 2,
	    { TOOL_USAGE("resident [--undo ARG]..."), TOOL_OPTIONS "undo= label= stdout once",
		.command_at = 2 } },
	{ "event", run_event, 2,
	    { "recordctl event [--as-input | --of-agent] DIR ACTION < FACTS", "as-input of-agent",
		.command_at = 0 } },
	{ "decide", run_decide, 2,
	    { "recordctl decide [--attempt ID] DIR pause | resume | approve | deny",
		"attempt=", .command_at = 0 } },
	{ "takeover", run_takeover, 1, { "recordctl takeover DIR < FACTS", "", .command_at = 0 } },
	{ "ask-help", run_ask_help, 1, { "recordctl ask-help DIR < FACTS", "", .command_at = 0 } },
	{ "handback", run_handback, 1, { "recordctl handback DIR", "", .command_at = 0 } },
	{ "wait", run_wait, 2, { TOOL_USAGE("wait"), TOOL_OPTIONS, .command_at = 2 } },
	{ "capture", run_capture, 2,
	    { TOOL_USAGE("capture [--label L] [--stdout]"), TOOL_OPTIONS "label= stdout",
		.command_at = 2 } },
	{ "follow-screen", run_follow_screen, 2,
	    { "recordctl follow-screen [--notify-fd N] DIR TOOL [ARG...]",
		"notify-fd=", .command_at = 2 } },
	{ "follow-input", run_follow_input, 2,
	    { "recordctl follow-input [--notify-fd N] DIR TOOL [ARG...]",
		"notify-fd=", .command_at = 2 } },
	{ "actions", run_actions, 1,
	    { "recordctl actions [--generation N] DIR", "generation=", .command_at = 0 } },
	{ "prune", run_prune, 1, { "recordctl prune DIR", "", .command_at = 0 } },
	{ "verify-receipt", run_verify_receipt, 1,
	    { "recordctl verify-receipt [--sources DIR] FILE", "sources=", .command_at = 0 } },
	{ "verify", run_verify, 1, { "recordctl verify DIR", "", .command_at = 0 } },
};

int main(int argc, char **argv)
{
	const char *verb = argc > 1 ? argv[1] : NULL;
	struct list known = { 0 };

	fill_standard_descriptors();
	/* A write that fails must be reported and taken back, not be the end of us. */
	signal(SIGXFSZ, SIG_IGN);
	for (size_t i = 0; i < LENGTH(verbs); i++) {
		list_add(&known, verbs[i].name);
		if (!text_equal(verb, verbs[i].name))
			continue;
		struct arguments arguments = options_parse(&verbs[i].syntax, argv + 2);

		options_expect(&arguments, verbs[i].operands,
		    verbs[i].syntax.command_at ? SIZE_MAX : verbs[i].operands);
		return verbs[i].run(&arguments);
	}
	options_refuse_verb(verb, known.items, usage);
}
