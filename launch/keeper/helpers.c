#include "launch/keeper/keeper.h"

#include <signal.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/scratch.h"

struct helper keeper_launch(
    const struct keeper *keeper, struct command *command, const cJSON *input)
{
	struct helper helper = { .name = path_name(command->words[0]),
		.output = json_memory_file(NULL) };
	int given = json_memory_file(input);

	command_pass(command, given, STDIN_FILENO);
	command_pass(command, helper.output, STDOUT_FILENO);
	command_pass(command, keeper->log, STDERR_FILENO);
	helper.child = process_start(command);
	close(given);
	return helper;
}

/* Kills it if it is still running. */
static int finish(struct helper helper, cJSON **said)
{
	kill(helper.child.pid, SIGKILL);
	int status = process_wait(helper.child);

	*said = json_read_back(helper.output);
	close(helper.output);
	return status;
}

cJSON *keeper_run(
    struct keeper *keeper, struct command *command, const cJSON *input, int64_t deadline)
{
	return keeper_collect(keeper, keeper_launch(keeper, command, input), deadline);
}

cJSON *keeper_collect(struct keeper *keeper, struct helper helper, int64_t deadline)
{
	bool finished = keeper_await_descriptor(keeper, helper.child.pidfd, deadline);
	cJSON *said;
	int status = finish(helper, &said);

	if (finished && status == EXIT_DONE)
		return said ? said : json_object();
	if (finished && json_string(said, "error") && json_string(said, "message"))
		keeper->ending.failure = said;
	else if (finished)
		keeper_fail(
		    keeper, "system", format("%s ended with status %d", helper.name, status));
	return NULL;
}

cJSON *keeper_run_last(
    struct keeper *keeper, struct command *command, const cJSON *input, int64_t deadline)
{
	struct helper helper = keeper_launch(keeper, command, input);
	cJSON *said;

	readable_by(helper.child.pidfd, deadline);
	return finish(helper, &said) == EXIT_DONE ? said : NULL;
}

void keeper_dismiss(struct child *child)
{
	if (!child->pid)
		return;
	kill(child->pid, SIGKILL);
	process_wait(*child);
	child->pid = 0;
}

struct command keeper_joined(const struct keeper *keeper, const char *const *words)
{
	static const char *const environment[] = { JOINED_ENVIRONMENT, NULL };

	return (struct command){
		.words = words, .environment = environment, .namespaces = keeper->holder.pidfd
	};
}

bool keeper_note(struct keeper *keeper, const char *key, cJSON *facts)
{
	if (facts)
		json_set(keeper->notes, key, facts);
	return facts != NULL;
}

static bool is_expected(const struct keeper *keeper, const char *verb)
{
	return keeper->change_is_unused && text_equal(keeper->change.verb, verb);
}

void keeper_expect_change(struct keeper *keeper, const char *verb)
{
	if (is_expected(keeper, verb))
		return;
	change_close(&keeper->change);
	keeper->change = change_prepare(verb, keeper->path);
	keeper->change_is_unused = true;
}

cJSON *keeper_change_record(struct keeper *keeper, const char *verb, const cJSON *facts)
{
	if (!is_expected(keeper, verb))
		return change_record(verb, keeper->path, facts);
	keeper->change_is_unused = false;
	change_tell(&keeper->change, facts);
	return change_hear(&keeper->change);
}

cJSON *keeper_amend_record(struct keeper *keeper, cJSON *facts)
{
	json_set(facts, "provenance", keeper->notes);
	keeper->notes = json_object();
	return keeper_change_record(keeper, "amend", facts);
}

void keeper_store_notes(struct keeper *keeper)
{
	if (json_first(keeper->notes))
		keeper_amend_record(keeper, json_object());
}
