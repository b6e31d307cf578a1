#include "cli/plan.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

enum { FIRST_PASSED_DESCRIPTOR = 10 };

struct plan plan_begin(
    enum verb verb, const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = { verb, arguments, configuration, .operands = arguments->operands,
		.input = -1 };
	char *rest = verb_rows[verb].tool ? copy_string(verb_rows[verb].tool) : NULL;

	while (rest)
		list_add(&plan.tool, strsep(&rest, " "));
	if (command_option(verb, AS_TOOL, "--define-kind"))
		add_kind_options(&plan.options, configuration);
	if (command_option(verb, AS_TOOL, "--at-once"))
		list_add_if(&plan.options, configuration->at_once, "--at-once");
	return plan;
}

const char *plan_pass(struct plan *plan, int descriptor)
{
	int number = FIRST_PASSED_DESCRIPTOR + (int)plan->passed.handover_count;

	command_pass(&plan->passed, descriptor, number);
	return format("%d", number);
}

void plan_give_input(struct plan *plan, struct buffer contents)
{
	plan->input = memory_file(contents.data, contents.length);
	command_pass(&plan->passed, plan->input, STDIN_FILENO);
}

void plan_give_text(struct plan *plan, struct buffer text)
{
	struct buffer marked = { 0 };

	/* The tool drops one mark, so any that the text has stays. */
	buffer_append_string(&marked, BYTE_ORDER_MARK);
	buffer_append(&marked, buffer_string(&text), text.length);
	plan_give_input(plan, marked);
	LIST_ADD(&plan->options, "--file", "-");
}

struct list plan_words(const struct plan *plan)
{
	struct list words = { 0 };

	list_extend(&words, plan->options.items);
	for (size_t i = 0; i < plan->arguments->use_count; i++) {
		const struct option_use *use = &plan->arguments->uses[i];
		const struct option_row *row = command_option(plan->verb, AS_TOOL, use->name);

		if (row && row->route == FORWARDED)
			LIST_ADD(&words, use->name, use->value);
	}
	list_add(&words, "--");
	list_extend(&words, plan->operands.items);
	return words;
}

struct arguments plan_tool_arguments(const struct plan *plan)
{
	struct arguments arguments = command_parse(plan->verb, AS_TOOL, plan_words(plan).items);

	/* A complaint is to quote the usage of the command that was typed. */
	arguments.syntax = plan->arguments->syntax;
	return arguments;
}

void plan_discard(const struct plan *plan)
{
	for (size_t i = 0; i < plan->passed.handover_count; i++)
		close(plan->passed.handovers[i].ours);
}

cJSON *run_first(struct command command, bool fatal)
{
	struct buffer output = { 0 };
	int errors = json_memory_file(NULL);

	command_pass(&command, errors, STDERR_FILENO);
	int status = process_capture(&command, &output);
	cJSON *said = json_parse_object(output.data, output.length);

	close(errors);
	if (status == EXIT_USAGE || (fatal && status != EXIT_DONE))
		json_die(status, said);
	return said;
}

cJSON *anchor_measure(cJSON *place, const char *path)
{
	struct command command = { .words = WORDS(path_installed(LIBEXEC_FOLDER "/xshot-files"),
				       "digest", "--", path) };

	json_merge(place, run_first(command, true), WORDS("width", "height", "pixel_sha256"));
	return place;
}
