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

static struct buffer read_picture(struct plan *plan, const char *path, const char *what)
{
	list_add(&plan->pictures, path);
	return read_input(path, PNG_FILE_LIMIT, what);
}

static void add_images(struct plan *plan)
{
	struct list paths = option_values(plan->arguments, "--image");

	if (paths.count) {
		list_extend(&paths, plan->operands.items);
		plan->operands = (struct list){ 0 };
	}
	if (paths.count > REFERENCE_LIMIT)
		die_usage("there can be at most %d images", REFERENCE_LIMIT);
	for (size_t i = 0; i < paths.count; i++) {
		struct buffer file = read_picture(plan, paths.items[i], paths.items[i]);

		LIST_ADD(&plan->options, "--image-fd",
		    plan_pass(plan, memory_file(file.data, file.length)), paths.items[i]);
	}
}

static void add_reference(struct plan *plan)
{
	const char *option =
	    option_choice(plan->arguments, WORDS("--changed-from", "--same-as", "--image"));

	if (!option || text_equal(option, "--image"))
		return;
	const char *given = option_value(plan->arguments, option, NULL);

	LIST_ADD(&plan->options, option, digest_is_valid(given) ? given : "-");
	if (!digest_is_valid(given))
		plan_give_input(plan, read_picture(plan, given, "the picture"));
}

static struct plan plan_on_display(
    const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = plan_begin(VERB_WAIT, arguments, configuration);

	option_needs(arguments, WORDS("--count"), false, "--log or --file");
	option_needs(arguments, WORDS("--sha256"), false, "--file");
	if (option_choice(arguments,
		WORDS("--changed-from", "--same-as", "--stable-for", "--image", "--text")))
		plan.needs |= NEEDS_CAMERA;
	if (option_given(arguments, "--text"))
		plan.needs |= NEEDS_READER;
	if (option_given(arguments, "--stable-for") && !configuration->always_busy)
		plan.needs |= NEEDS_IDLE_LINE;
	list_add_if(&plan.options, configuration->untrusted, "--no-ping");
	add_images(&plan);
	add_reference(&plan);
	struct arguments given = plan_tool_arguments(&plan);
	struct request request = wait_request(&given);

	choice_free(&request.choice);
	return plan;
}

static struct plan plan_on_guest(const struct arguments *arguments,
    const struct configuration *configuration, const char *condition)
{
	struct plan plan = plan_begin(VERB_GUEST_WAIT, arguments, configuration);

	for (size_t i = 0; i < arguments->use_count; i++) {
		const char *name = arguments->uses[i].name;

		if (!text_equal(name, "--session") &&
		    !command_option(VERB_GUEST_WAIT, AS_TOOL, name))
			die_usage("%s and %s cannot be used together", condition, name);
	}
	struct arguments given = plan_tool_arguments(&plan);

	guest_wait_request(&given);
	plan.tool.items[0] = path_installed(LIBEXEC_FOLDER "/guest-wait");
	plan.outside = true;
	return plan;
}

struct plan plan_wait(const struct arguments *arguments, const struct configuration *configuration)
{
	const char *condition = option_choice(arguments, WORDS("--log", "--file", "--exit"));

	return condition ? plan_on_guest(arguments, configuration, condition) :
			   plan_on_display(arguments, configuration);
}

struct plan plan_search(
    const struct arguments *arguments, const struct configuration *configuration)
{
	struct arguments *search = allocate(1, sizeof(*search));

	*search =
	    arguments_only(arguments, WORDS(WINDOW_CHOICE, "--image", "--tolerance", "--region"));
	arguments_add(search, "--timeout", option_value(arguments, "--timeout", CLICK_SECONDS));
	struct plan plan = plan_on_display(search, configuration);

	list_add(&plan.options, "--unique");
	return plan;
}

static struct reply wait_on_display(struct plan plan, struct session *session)
{
	struct action action = action_begin(plan, session);

	if (plan.needs & NEEDS_CAMERA)
		action_raise_first(&action, false);
	return action_run(&action, WORDS("wait"));
}

/* As input of its own, so that the log has it. */
static void move_pointer_away(
    const struct plan *plan, struct session *session, const cJSON *refusal)
{
	const cJSON *away = json_get(refusal, "away");
	struct arguments move = { .syntax = plan->arguments->syntax };

	arguments_aim(&move, refusal, true);
	LIST_ADD(&move.operands, "move", json_compact(json_get(away, "x")),
	    json_compact(json_get(away, "y")));
	struct action action = action_begin(plan_mouse(&move, plan->configuration), session);
	struct reply reply = action_run(&action, WORDS("input"));

	if (reply.status)
		reply_finish(reply);
}

cJSON *run_search(struct plan plan, struct session *session)
{
	struct plan first = plan;

	first.options = (struct list){ 0 };
	list_extend(&first.options, plan.options.items);
	list_add_if(&first.options, option_given(plan.arguments, "--image"), "--mind-pointer");
	struct reply reply = wait_on_display(first, session);

	if (reply_is(reply, "hovered")) {
		move_pointer_away(&plan, session, reply.said);
		reply = wait_on_display(plan, session);
	}
	if (reply.status)
		finish_wait(reply, plan.arguments, session);
	return reply.said;
}

/* Once the session has ended there is one look, and no log to put it in. */
static struct reply wait_on_guest(struct plan plan, struct session *session)
{
	const char *logs = format(
	    SESSION_LOGS "/%s", generation_name(json_integer(session->record, "generation", 0)));
	int namespaces = session_try_namespaces(session);

	if (namespaces < 0 && !text_equal(json_string(session->record, "status"), "running") &&
	    !record_has_ended(session->record))
		session_namespaces(session);
	if (option_given(plan.arguments, "--file"))
		LIST_ADD(&plan.options, "--runtime-fd",
		    plan_pass(&plan, session_open_folder(session, SESSION_RUNTIME)));
	if (option_given(plan.arguments, "--log"))
		LIST_ADD(&plan.options, "--logs-fd",
		    plan_pass(&plan, session_open_folder(session, logs)));
	struct action once = action_begin(plan, session), live = action_begin(plan, session);

	if (namespaces < 0)
		return action_run(&once, NULL);
	LIST_ADD(&live.plan.options, "--session-fd", plan_pass(&live.plan, namespaces));
	struct reply reply = action_run(&live, WORDS("wait"));

	return reply_is(reply, "not-running") ? action_run(&once, NULL) : reply;
}

int run_wait(struct plan plan, struct session *session)
{
	struct reply reply =
	    plan.verb == VERB_WAIT ? wait_on_display(plan, session) : wait_on_guest(plan, session);

	if (!reply.status && option_given(plan.arguments, "--exit")) {
		session_await_end(session);
		json_merge(reply.said, session_summary(session->path, session->record), NULL);
	}
	finish_wait(reply, plan.arguments, session);
}
