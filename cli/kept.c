/* The sessions that run, play and replay name for themselves, and keep after a failure. */
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "cli/verbs.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

enum { MANY = 20, DAY_SECONDS = 24 * 60 * 60 };

static struct list kept_names(void)
{
	struct list names = { 0 }, kept = { 0 };

	list_folder(AT_FDCWD, state_root(false), &names);
	for (size_t i = 0; i < names.count; i++)
		if (fnmatch("@(run|play|record|replay)-[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]-?"
			    "???????",
			names.items[i], FNM_EXTMATCH) == 0)
			list_add(&kept, names.items[i]);
	return kept;
}

void mention_many_kept(void)
{
	size_t count = kept_names().count;

	if (count >= MANY)
		warn("%zu sessions of earlier runs are kept in %s; xwitness prune --older-than 7d "
		     "deletes the old ones",
		    count, state_root(false));
}

static int64_t require_age(const char *text)
{
	static const char units[] = "smhd";
	static const int64_t seconds[] = { 1, 60, 3600, DAY_SECONDS };
	size_t digits = strspn(text, "0123456789");
	const char *unit = text[digits] ? strchr(units, text[digits]) : units;
	int64_t number;

	if (!unit || strlen(text) > digits + 1 ||
	    !parse_integer(format("%.*s", (int)digits, text), 0, INT32_MAX, &number))
		die_usage(
		    "--older-than must be a whole number of seconds, or one that ends in m, h "
		    "or d, such as 7d; not \"%s\"",
		    text);
	return 1000 * number * seconds[unit - units];
}

static bool discard_if_ended_by(const char *name, const char *time)
{
	struct session session = session_named(name);
	bool old = session_look_if_ours(&session) && !session.keeper &&
	    json_string(session.record, "ended_at") &&
	    strcmp(json_string(session.record, "ended_at"), time) <= 0;

	if (old)
		session_discard(&session);
	session_close(&session);
	return old;
}

int verb_prune(const struct arguments *arguments, struct session *session)
{
	const char *age = option_value(arguments, "--older-than", NULL);

	option_choice(arguments, WORDS("--older-than", "--session"));
	if (!age)
		process_become(
		    &(struct command){ .words = WORDS(path_installed(BIN_FOLDER "/recordctl"),
					   "prune", session->path) });
	struct timestamp limit = clock_utc_in(-require_age(age));
	struct list names = kept_names(), discarded = { 0 };
	cJSON *result = json_object();

	for (size_t i = 0; i < names.count; i++)
		if (discard_if_ended_by(names.items[i], limit.text))
			list_add(&discarded, names.items[i]);
	json_set_strings(result, "discarded", &discarded);
	json_set_integer(result, "kept", (int64_t)(names.count - discarded.count));
	json_print(result);
	return EXIT_DONE;
}
