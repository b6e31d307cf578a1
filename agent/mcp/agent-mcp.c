/*
 * agent-mcp: a Model Context Protocol server on standard input and output. One call runs at a time.
 * Input is read meanwhile, so that it can be cancelled, and other requests are answered at once.
 */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "agent/lines.h"
#include "agent/mcp/envelope.h"
#include "agent/mcp/methods.h"
#include "agent/mcp/sessions.h"
#include "agent/mcp/tools.h"
#include "lib/base/clock.h"
#include "lib/base/text.h"
#include "lib/session/origin.h"

enum { MOST_QUEUED = 256 };

static const struct syntax syntax = { "agent-mcp [--offer JSON]... [--session NAME] [--max-starts "
				      "N] [--size WxH | --native] [-- START-ARG...]",
	SCREEN_OPTIONS "offer= session= max-starts=", .command_at = 0 };

/* A call of a tool, which outlasts the line that brought it. */
struct waiting_call {
	struct addressee addressee;
	cJSON *request;
	bool cancelled;
};

static struct {
	struct lines lines;
	int signals;
	/* A ring, whose first is the one that runs. */
	struct waiting_call calls[MOST_QUEUED];
	size_t first, count;
	bool leaving;
} server;

static struct waiting_call *call_at(size_t place)
{
	return &server.calls[(server.first + place) % MOST_QUEUED];
}

/* Returns an error; or NULL, having queued it. */
static cJSON *queue_call(struct addressee addressee, const cJSON *request)
{
	const char *tool = json_string(json_get(request, "params"), "name");

	if (!tool_described(tool))
		return fault(
		    INVALID_PARAMS, format("there is no tool \"%.100s\"", tool ? tool : ""));
	if (server.count == MOST_QUEUED)
		return fault(INVALID_REQUEST, "too many calls are waiting");
	struct arena *current = arena_use(NULL);

	*call_at(server.count++) =
	    (struct waiting_call){ { copy_string(addressee.id), addressee.batch },
		    json_copy(request), false };
	arena_use(current);
	batch_hold(addressee.batch);
	return NULL;
}

/* A string can be written in several ways. A number is not read, since that might round it. */
static bool is_same_id(const char *left, const char *right)
{
	return text_equal(left, right) ||
	    (right && *left == '"' &&
		cJSON_Compare(json_parse(left, strlen(left), NULL),
		    json_parse(right, strlen(right), NULL), true));
}

static void cancel(struct span message)
{
	const char *id = span_id(span_member(span_member(message, "params"), "requestId"));

	for (size_t i = 0; i < server.count; i++)
		call_at(i)->cancelled |= is_same_id(call_at(i)->addressee.id, id);
}

/* JSON can say things that cannot be typed or logged, such as \u0000. It is a request even so. */
static cJSON *refuse_unparsed(struct span text, const char *id, const char *problem)
{
	bool whole = span_is_whole(text), has_method = span_member(text, "method").length;

	if (whole && has_method && id)
		return fault(INVALID_PARAMS, format("nothing was done: %s", problem));
	if (whole && has_method && !span_member(text, "id").length)
		return NULL;
	return fault(PARSE_ERROR, format("the line is not JSON: %s", problem));
}

/* Returns an error; or NULL, if it has been answered or queued, or needs no answer. */
static cJSON *judge_message(struct span text, struct addressee addressee)
{
	struct json_error unparsed;
	const cJSON *message = json_parse(text.start, text.length, &unparsed);
	const char *method = json_string(message, "method");

	if (!message)
		return refuse_unparsed(text, addressee.id, unparsed.problem);
	if (!method && (json_get(message, "result") || json_get(message, "error")))
		return NULL;
	if (!method || !text_equal(json_string(message, "jsonrpc"), "2.0") ||
	    (json_get(message, "id") && !addressee.id))
		return fault(
		    INVALID_REQUEST, "a message must be one JSON-RPC 2.0 object, with a method");
	if (!addressee.id && text_equal(method, "notifications/cancelled"))
		cancel(text);
	cJSON *error = addressee.id ? method_check_era(message, method) : NULL;

	if (error || !addressee.id)
		return error;
	return text_equal(method, "tools/call") ? queue_call(addressee, message) :
						  method_answer(addressee, message, method);
}

static void take_message(struct span text, struct batch *batch)
{
	struct addressee addressee = { span_id(span_member(text, "id")), batch };
	const cJSON *error = judge_message(text, addressee);

	if (error)
		respond(addressee, "error", error);
}

static void take_batch(struct span text)
{
	struct batch *batch = batch_begin();

	for (struct span element = { 0 }; (element = span_element(text, element)).length;)
		take_message(element, batch);
	batch_let_go(batch);
}

static void take_text(struct line line)
{
	struct span text = span_trimmed(line.text.data, line.text.length);

	if (line.too_long) {
		struct span id = span_last_id(text);

		respond(
		    (struct addressee){ span_id(id.length ? id : span_member(text, "id")), NULL },
		    "error", fault(PARSE_ERROR, LINE_TOO_LONG));
	} else if (methods_allow_batches() && span_is_list(text)) {
		take_batch(text);
	} else {
		take_message(text, NULL);
	}
}

/* False if no whole line has come. */
static bool take_line(void)
{
	struct arena arena = { 0 }, *outer = arena_use(&arena);
	struct line line;
	bool taken = lines_take(&server.lines, &line);

	if (taken)
		take_text(line);
	arena_use(outer);
	arena_free(&arena);
	return taken;
}

/* Takes in what comes, once. True if the descriptor is ready. */
static bool listen_once(int descriptor)
{
	/* An error on our output means that the client has gone. */
	struct pollfd watched[] = { { server.lines.ended ? -1 : STDIN_FILENO, POLLIN, 0 },
		{ server.signals, POLLIN, 0 }, { STDOUT_FILENO, 0, 0 }, { descriptor, POLLIN, 0 } };

	poll_until(watched, LENGTH(watched), NO_DEADLINE);
	server.leaving = watched[1].revents || watched[2].revents;
	if (watched[0].revents && !server.leaving)
		lines_fill(&server.lines);
	while (take_line())
		continue;
	return watched[3].revents;
}

static bool is_wanted(void)
{
	return !call_at(0)->cancelled && !server.leaving;
}

static bool await_unless_cancelled(int descriptor)
{
	while (descriptor >= 0 && is_wanted() && !listen_once(descriptor))
		continue;
	return is_wanted();
}

static void run_call(const struct waiting_call *waiting)
{
	const cJSON *parameters = json_get(waiting->request, "params");
	const char *id = json_string(waiting->request, "id");

	origin_set_call(id ? id : waiting->addressee.id);
	call_await = await_unless_cancelled;
	cJSON *result =
	    tool_call(json_string(parameters, "name"), json_get(parameters, "arguments"));

	call_await = NULL;
	if (is_wanted())
		method_succeed(waiting->addressee, waiting->request, result, false);
	else
		tools_release();
}

static void take_next_call(void)
{
	struct arena arena = { 0 };
	struct waiting_call *waiting = call_at(0);

	arena_use(&arena);
	if (is_wanted())
		run_call(waiting);
	arena_use(NULL);
	arena_free(&arena);
	batch_let_go(waiting->addressee.batch);
	cJSON_Delete(waiting->request);
	release((char *)waiting->addressee.id);
	server.first = (server.first + 1) % MOST_QUEUED;
	server.count--;
}

int main(int argc, char **argv)
{
	die_without_json();
	/* What lasts until the end is in an arena too, so that a leak checker can judge the rest.
	 */
	static struct arena lasting;

	json_use_arenas();
	arena_use(&lasting);
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	screen_check_options(&arguments);
	sessions_begin(&arguments);
	origin_set_operator(false);
	wording_advice = tools_advice;
	arena_use(NULL);
	server.signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, 0 });
	signal(SIGPIPE, SIG_IGN);
	while (!server.leaving && (server.count || !server.lines.ended)) {
		if (server.count)
			take_next_call();
		else
			listen_once(-1);
	}
	sessions_end();
	return EXIT_DONE;
}
