#include "cli/controls.h"

#include <sys/param.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"

enum { USUAL_TIMEOUT_MS = 10000, SHORTEST_READ_BACK_MS = 2000 };
/* A notch of the wheel moves a view by less than this, so that the first turn does not overshoot.
 */
enum { PIXELS_A_NOTCH = 150, MOST_NOTCHES = 500, FIRST_BLIND_NOTCHES = 4 };

/* The last turn of the wheel, from which the next is judged. */
struct turn {
	const char *direction;
	int64_t notches, distance; /* that was left before it; 0 if that was not known */
	bool overshot;
};

struct errand errand_begin(struct plan plan, struct session *session)
{
	const char *timeout = option_value(plan.arguments, "--timeout", NULL);

	return (struct errand){ session, plan.configuration, plan.arguments,
		clock_now() +
		    (timeout ? require_seconds("--timeout", timeout) : USUAL_TIMEOUT_MS) };
}

static bool is_locator(const char *name)
{
	const struct option_row *row = command_option(VERB_CONTROL_WAIT, AS_TOOL, name);

	return row && row->key && text_starts_with(row->key, "node.");
}

struct arguments locator_uses(const struct arguments *arguments)
{
	struct arguments kept = arguments_only(arguments, WORDS(WINDOW_CHOICE));

	for (size_t i = 0; i < arguments->use_count; i++)
		if (is_locator(arguments->uses[i].name))
			arguments_add(&kept, arguments->uses[i].name, arguments->uses[i].value);
	return kept;
}

bool names_control(const struct arguments *arguments)
{
	for (size_t i = 0; i < arguments->use_count; i++)
		if (is_locator(arguments->uses[i].name))
			return true;
	return false;
}

void require_a11y(const struct configuration *configuration)
{
	if (!configuration->a11y)
		die(EXIT_REFUSED, "no-a11y",
		    "a control can be named only in a session that was started with --a11y");
}

cJSON *reply_require(struct reply reply)
{
	if (reply.status)
		reply_finish(reply);
	return reply.said;
}

static struct reply run_xcontrol(const struct errand *errand, const char *word,
    struct arguments arguments, struct plan *extra, int64_t least)
{
	struct plan plan = *extra;

	plan.arguments = &arguments;
	plan.tool.items[1] = word;
	LIST_ADD(&plan.options, "--timeout",
	    format("%.1f", (double)MAX(errand->deadline - clock_now(), least) / 1000));
	struct action action = action_begin(plan, errand->session);

	action_add_tree(&action);
	return action_run(&action, NULL);
}

static struct plan plan_xcontrol(const struct errand *errand)
{
	struct plan plan = plan_begin(VERB_CONTROL_WAIT, errand->given, errand->configuration);

	plan.operands = (struct list){ 0 };
	return plan;
}

struct reply errand_await(
    const struct errand *errand, struct arguments conditions, const struct buffer *value)
{
	struct plan plan = plan_xcontrol(errand);

	if (value)
		plan_give_text(&plan, *value);
	list_add_if(&plan.options, option_given(errand->given, "--secret"), "--secret");
	return run_xcontrol(errand, "wait", conditions, &plan, SHORTEST_READ_BACK_MS);
}

static cJSON *send_as(const struct errand *errand, struct plan plan, const char *const *how)
{
	struct action action = action_begin(plan, errand->session);

	action_raise_first(&action, true);
	return reply_require(action_run(&action, how));
}

cJSON *errand_send(const struct errand *errand, struct plan plan)
{
	return send_as(errand, plan, WORDS("input", UNDO_WORDS));
}

/* It is marked as automatic, so that a replay leaves it to the click to scroll again. */
static void scroll(const struct errand *errand, const cJSON *advice, int64_t notches)
{
	struct arguments arguments = { .syntax = errand->given->syntax };

	arguments_aim(&arguments, advice, false);
	arguments_add(&arguments, "--try-settle", NULL);
	arguments_add(&arguments, "--settle-for", "0.05");
	arguments_add(&arguments, "--settle-timeout", "1");
	LIST_ADD(&arguments.operands, "scroll", json_compact(json_get(advice, "x")),
	    json_compact(json_get(advice, "y")), json_string(advice, "scroll"),
	    format("%d", (int)notches));
	send_as(
	    errand, plan_mouse(&arguments, errand->configuration), WORDS("input", "--automatic"));
}

static int64_t notches_for(struct turn next, struct turn last)
{
	bool onward = text_equal(next.direction, last.direction);
	int64_t moved = onward ? last.distance - next.distance : last.distance + next.distance;

	if (next.distance && last.distance && moved > 0)
		return next.distance * last.notches / moved;
	if (next.distance)
		return next.distance / PIXELS_A_NOTCH + 1;
	/* Without a distance we go by feel: ever faster, and more gently once we have gone too far.
	 */
	if (!last.direction)
		return FIRST_BLIND_NOTCHES;
	return onward && !last.overshot ? 2 * last.notches : last.notches / 2;
}

struct reply errand_reach(const struct errand *errand, struct arguments locator, bool hovers)
{
	struct turn last = { 0 };

	for (bool late = false;; late = clock_now() >= errand->deadline) {
		struct plan plan = plan_xcontrol(errand);

		list_add_if(&plan.options, hovers, "--hover");
		struct reply reply = run_xcontrol(errand, "reach", locator, &plan, 0);
		struct turn next = { json_string(reply.said, "scroll"),
			.distance = json_integer(reply.said, "distance", 0) };

		if (reply.status || !next.direction || late)
			return reply;
		next.overshot = last.overshot ||
		    (last.direction && !text_equal(next.direction, last.direction));
		next.notches = MIN(MAX(notches_for(next, last), 1), MOST_NOTCHES);
		scroll(errand, reply.said, next.notches);
		last = next;
	}
}

cJSON *errand_click(const struct errand *errand, struct arguments locator)
{
	struct reply reached = errand_reach(errand, locator, false);

	if (reply_is(reached, "timeout"))
		reply_finish(reached);
	/* Any other failure is the click's too, which logs it. */
	locator.operands = (struct list){ 0 };
	list_add(&locator.operands, "click");
	return errand_send(errand, plan_mouse(&locator, errand->configuration));
}
