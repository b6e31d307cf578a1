/* wait: on the display with xwait, or on the guest itself with guest-wait. */
#include <fcntl.h>

#include "cli/action.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"
#include "lib/session/summary.h"

#define CLICK_SECONDS "10"

/* A tool that gave up on its server has no condition to show. */
static noreturn void finish_wait(
    struct reply reply, const struct arguments *arguments, struct session *session)
{
	if (reply_is(reply, "timeout") &&
	    (json_get(reply.said, "condition") || json_get(reply.said, "candidates")))
		add_timeout_pictures(&reply, arguments, session);
	reply_finish(reply);
}

static void add_images(struct action *action, struct list paths)
{
	if (paths.count > REFERENCE_LIMIT)
		die_usage("there can be at most %d images", REFERENCE_LIMIT);
	for (size_t i = 0; i < paths.count; i++) {
		struct buffer file = read_input(paths.items[i], PNG_FILE_LIMIT, paths.items[i]);

		LIST_ADD(&action->tool, "--image-fd",
		    action_pass(action, memory_file(file.data, file.length)), paths.items[i]);
	}
}

static struct reply wait_on_display(const struct arguments *arguments, struct session *session)
{
	const char *picture =
	    option_value(arguments, "--changed-from", option_value(arguments, "--same-as", NULL));
	struct list images = option_values(arguments, "--image");
	struct arguments options = *arguments;

	options_expect(arguments, 0, images.count ? SIZE_MAX : 0);
	option_needs(arguments, WORDS("--count"), false, "--log or --file");
	option_needs(arguments, WORDS("--sha256"), false, "--file");
	options.operands = (struct list){ 0 };
	struct action action = action_on_window(&options, session, WORDS("xwait"));

	list_extend(&images, arguments->operands.items);
	add_images(&action, images);
	if (picture && !digest_is_valid(picture))
		action_read_ahead(&action, picture, PNG_FILE_LIMIT, "the picture");
	if (option_given(arguments, "--text"))
		action_add_reader(&action);
	if (option_choice(arguments,
		WORDS("--changed-from", "--same-as", "--stable-for", "--image", "--text"))) {
		action_add_privacy(&action);
		action_raise_first(&action, false);
	}
	return action_run(&action, WORDS("wait"));
}

cJSON *await_image(const struct arguments *arguments, struct session *session)
{
	struct arguments search =
	    arguments_only(arguments, WORDS(WINDOW_CHOICE, "--image", "--tolerance", "--region"));

	arguments_add(&search, "--unique", NULL);
	arguments_add(&search, "--timeout", option_value(arguments, "--timeout", CLICK_SECONDS));
	struct reply reply = wait_on_display(&search, session);

	if (reply.status)
		finish_wait(reply, &search, session);
	return reply.said;
}

static void add_folder(struct action *action, const char *option, const char *name)
{
	LIST_ADD(
	    &action->tool, option, action_pass(action, session_open_folder(action->session, name)));
}

/* Once the session has ended there is one look, and no log to put it in. */
static struct reply wait_on_guest(const struct arguments *arguments, struct session *session)
{
	struct action action =
	    action_begin(arguments, session, WORDS(path_installed(LIBEXEC_FOLDER "/guest-wait")));
	int namespaces = session_try_namespaces(session);

	action.outside = true;
	if (namespaces < 0 && !text_equal(json_string(session->record, "status"), "running") &&
	    !record_has_ended(session->record))
		session_namespaces(session);
	if (option_given(arguments, "--file"))
		add_folder(&action, "--runtime-fd", SESSION_RUNTIME);
	if (option_given(arguments, "--log"))
		add_folder(&action, "--logs-fd",
		    format(SESSION_LOGS "/%s",
			generation_name(json_integer(session->record, "generation", 0))));
	if (namespaces < 0)
		return action_run(&action, NULL);
	struct action live = action;

	live.tool = (struct list){ 0 };
	list_extend(&live.tool, action.tool.items);
	LIST_ADD(&live.tool, "--session-fd", action_pass(&live, namespaces));
	struct reply reply = action_run(&live, WORDS("wait"));

	return reply_is(reply, "not-running") ? action_run(&action, NULL) : reply;
}

int verb_wait(const struct arguments *arguments, struct session *session)
{
	const char *condition = option_choice(arguments, WORDS("--log", "--file", "--exit"));

	if (!condition)
		finish_wait(wait_on_display(arguments, session), arguments, session);
	for (size_t i = 0; i < arguments->use_count; i++)
		if (!text_is_among(arguments->uses[i].name,
			WORDS(
			    condition, "--session", "--timeout", "--text", "--count", "--sha256")))
			die_usage("%s and %s cannot be used together", condition,
			    arguments->uses[i].name);
	struct reply reply = wait_on_guest(arguments, session);

	if (!reply.status && text_equal(condition, "--exit")) {
		session_await_end(session);
		json_merge(reply.said, session_summary(session->path, session->record), NULL);
	}
	finish_wait(reply, arguments, session);
}
