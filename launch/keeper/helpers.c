#include "launch/keeper/keeper.h"

#include <signal.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/path.h"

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

struct helper keeper_launch_note(
    const struct keeper *keeper, const char *key, const char *const *program, const cJSON *input)
{
	struct list words = { 0 };

	LIST_ADD(&words, path_installed(BIN_FOLDER "/recordctl"), "note", keeper->path, key);
	list_extend(&words, program);
	return keeper_launch(keeper, &(struct command){ .words = words.items }, input);
}

bool keeper_note(struct keeper *keeper, const char *key, const char *const *program,
    const cJSON *input, int64_t deadline)
{
	return keeper_collect(keeper, keeper_launch_note(keeper, key, program, input), deadline) !=
	    NULL;
}
