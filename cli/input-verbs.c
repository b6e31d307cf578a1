/* The commands that send input. */
#include <inttypes.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/address.h"
#include "lib/base/box.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/message.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/guest-protocol.h"
#include "lib/session/scratch.h"

static const char *anchor_from_flag(const char *value)
{
	const char *at = strrchr(value, '@');
	cJSON *place = json_object();
	int point[2];

	if (!at || !parse_integers(at + 1, ',', 2, point) || point[0] < 0 || point[1] < 0)
		die_usage("--anchor must be PNG@X,Y, not \"%s\"", value);
	json_set_integer(place, "x", point[0]);
	json_set_integer(place, "y", point[1]);
	return json_compact(anchor_measure(place, format("%.*s", (int)(at - value), value)));
}

/* The sender has no PNG decoder, so it gets bare pixels. */
static void add_frame(struct action *action, const char *given)
{
	if (digest_is_valid(given)) {
		LIST_ADD(&action->tool, "--if-frame", given);
		return;
	}
	struct command command = { .words = WORDS(path_installed(BIN_FOLDER "/xshot"), "pixels",
				       "--output-fd", "3", "--", given) };
	int pixels = memory_file("", 0);

	command_pass(&command, pixels, 3);
	run_first(command, true);
	LIST_ADD(&action->tool, "--if-pixels", format("/dev/fd/%s", action_pass(action, pixels)));
}

static bool settles(const struct arguments *arguments)
{
	return option_choice(arguments, WORDS("--settle", "--try-settle")) ||
	    option_given(arguments, "--screenshot");
}

/* The profile's conditions are for input to the program, not for letting go or moving windows. */
static void add_conditions(struct action *action, bool profiles_too, const cJSON *match)
{
	struct list anchors = option_values(action->arguments, "--anchor");
	const cJSON *anchor = action->configuration->anchor;
	size_t before = action->tool.count;

	for (size_t i = 0; i < anchors.count; i++)
		LIST_ADD(&action->tool, "--anchor", anchor_from_flag(anchors.items[i]));
	if (option_given(action->arguments, "--if-frame"))
		add_frame(action, option_value(action->arguments, "--if-frame", NULL));
	if (match)
		LIST_ADD(&action->tool, "--anchor", json_compact(json_get(match, "anchor")));
	if (profiles_too && anchor)
		LIST_ADD(&action->tool, "--anchor", json_compact(anchor));
	json_each (query, profiles_too ? action->configuration->require_nodes : NULL)
		LIST_ADD(&action->tool, "--require-node", json_compact(query));
	if (action->tool.count > before || option_given(action->arguments, "--role") ||
	    option_given(action->arguments, "--name") ||
	    (settles(action->arguments) && action->configuration->sensitive))
		action_add_privacy(action);
}

/* To guest-init. If the session has gone, the line just closes, and the action fails as any would.
 */
static int open_idle_line(const struct session *session)
{
	int door = unix_connect(format("%s" SCRATCH_SPAWN, session_root(session)), SOCK_DGRAM),
	    line[2];

	close(session_namespaces(session));
	make_socket_pair(SOCK_SEQPACKET, line);
	message_send(door,
	    &(struct message){ .text = GUEST_LISTEN " 0", .descriptors = { line[1] }, .count = 1 });
	close(door);
	close(line[1]);
	return line[0];
}

static struct action begin_input(
    const struct arguments *arguments, struct session *session, const char *verb)
{
	option_needs(arguments, WORDS("--label", "--redact"),
	    option_given(arguments, "--screenshot"), "--screenshot");
	require_plain_name("the label", option_value(arguments, "--label", verb));
	option_boxes(arguments, "--redact", json_object());
	struct action action = action_on_window(arguments, session, WORDS("xinput-send", verb));

	if (action.configuration->untrusted)
		list_add(&action.tool, "--no-ping");
	/* A picture is worth having even of a screen that never rests. */
	if (settles(arguments) && !option_choice(arguments, WORDS("--settle", "--try-settle")))
		list_add(&action.tool, "--try-settle");
	if ((settles(arguments) || text_equal(verb, "type") ||
		(text_equal(verb, "mouse") && text_equal(arguments->operands.items[0], "drag"))) &&
	    !action.configuration->always_busy && !session->imagined)
		LIST_ADD(&action.tool, "--idle-fd", action_pass(&action, open_idle_line(session)));
	return action;
}

/* match is the result of a wait for --image, or NULL. */
static noreturn void finish_input(const struct action *action, const cJSON *match)
{
	const char *const *how = WORDS("input", "--undo", "release", "--undo", "--strays");
	const struct arguments *arguments = action->arguments;

	if (!option_given(arguments, "--screenshot") && !match)
		action_become(action, how);
	struct reply reply = action_run(action, how);

	json_merge(reply.said, match, WORDS("image", "match"));
	if (!option_given(arguments, "--screenshot") || !json_get(reply.said, "settled"))
		reply_finish(reply);
	struct reply capture = add_screenshot(&reply, arguments, action->session,
	    option_value(arguments, "--label", json_string(reply.said, "action")));

	if (capture.status && !reply.status) {
		json_merge(reply.said,
		    json_error(json_string(capture.said, "error"),
			format("the input was sent, but there is no picture: %s",
			    json_string(capture.said, "message"))),
		    NULL);
		reply =
		    (struct reply){ capture.status == EXIT_USAGE ? EXIT_REFUSED : capture.status,
			    reply.said, NULL };
	}
	reply_finish(reply);
}

static noreturn void send_input(struct action *action, bool releases, const cJSON *match)
{
	add_conditions(action, !releases, match);
	action_raise_first(action, true);
	finish_input(action, match);
}

/* Given before the caller's own options, which so override it. */
static void add_pace(struct action *action)
{
	if (action->configuration->key_delay_ms != UNSET)
		LIST_ADD(&action->tool, "--delay-ms",
		    format("%" PRId64, action->configuration->key_delay_ms));
}

int verb_key(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin_input(arguments, session, "key");

	add_pace(&action);
	json_each (alias, action.configuration->key_aliases)
		LIST_ADD(&action.tool, "--alias",
		    format("%s=%s", alias->string, cJSON_GetStringValue(alias)));
	send_input(&action, option_given(arguments, "--up"), NULL);
}

int verb_type(const struct arguments *arguments, struct session *session)
{
	bool secret = option_given(arguments, "--secret");
	const char *file = option_value(arguments, "--file", secret ? "-" : NULL);

	if (secret && arguments->operands.count)
		die_usage("with --secret the text comes from --file or standard input, where ps "
			  "cannot see it");
	if (!file && arguments->operands.count > 1)
		die_usage("type takes one TEXT; put quotes around it");
	options_expect(arguments, file ? 0 : 1, file ? 0 : 1);
	struct action action = begin_input(arguments, session, "type");

	if (file)
		action_read_ahead(&action, file, TEXT_FILE_LIMIT, "the file");
	if (action.configuration->us_keys)
		list_add(&action.tool, "--us-keys");
	add_pace(&action);
	send_input(&action, false, NULL);
}

/* The same gesture, at the middle of the match and in its window. */
static struct arguments aim_at_match(const struct arguments *arguments, const cJSON *match)
{
	struct arguments aimed = { .syntax = arguments->syntax };

	for (size_t i = 0; i < arguments->use_count; i++)
		if (!text_is_among(
			arguments->uses[i].name, WORDS(WINDOW_CHOICE, "--tolerance", "--region")))
			arguments_add(&aimed, arguments->uses[i].name, arguments->uses[i].value);
	arguments_aim(&aimed, match, false);
	LIST_ADD(&aimed.operands, arguments->operands.items[0], json_compact(json_get(match, "x")),
	    json_compact(json_get(match, "y")));
	return aimed;
}

int verb_mouse(const struct arguments *arguments, struct session *session)
{
	bool by_image = option_given(arguments, "--image");

	options_expect(arguments, 1, by_image ? 1 : SIZE_MAX);
	option_needs(arguments, WORDS("--tolerance", "--region"), by_image, "--image");
	option_needs(arguments, WORDS("--image"),
	    text_is_among(arguments->operands.items[0], WORDS("move", "click")), "move or click");
	option_choice(arguments, WORDS("--image", "--role"));
	option_choice(arguments, WORDS("--image", "--name"));
	const cJSON *match = by_image ? await_image(arguments, session) : NULL;
	struct arguments aimed = match ? aim_at_match(arguments, match) : *arguments;

	struct action action = begin_input(&aimed, session, "mouse");

	if (action.configuration->buttons != UNSET)
		LIST_ADD(&action.tool, "--last-button",
		    format("%" PRId64, action.configuration->buttons));
	send_input(&action, text_equal(arguments->operands.items[0], "up"), match);
}

int verb_window(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin_input(arguments, session, "window");

	add_conditions(&action, false, NULL);
	finish_input(&action, NULL);
}

int verb_release(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 0, 0);
	struct action action = action_begin(arguments, session, WORDS("xinput-send", "release"));

	action_become(&action, WORDS("input"));
}
