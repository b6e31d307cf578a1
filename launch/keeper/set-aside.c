/* Keeping what a start would otherwise destroy: an old runtime, or a file that the guest changed.
 */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/records.h"
#include "lib/session/session-folder.h"

/* What a script left has a place of its own, so that playing it again pushes out nobody's work. */
#define LAST_PLAYED "last-script"

enum { GENERATIONS_KEPT = 5 };

static bool was_played(const cJSON *record)
{
	json_each (option, json_get(configuration_of(record)->asked, "options"))
		if (text_equal(cJSON_GetStringValue(option), "--set-aside"))
			return true;
	return false;
}

char *aside_folder(const struct keeper *keeper)
{
	return format(
	    "%s/" SESSION_SET_ASIDE "/%s", keeper->path, generation_name(keeper->generation - 1));
}

static void note(struct keeper *keeper, const char *path)
{
	struct list names = { 0 };

	list_add(&keeper->set_aside, path);
	list_folder(keeper->folder, SESSION_SET_ASIDE, &names);
	for (size_t i = names.count, kept = 0; i-- > 0;)
		if (!text_equal(names.items[i], LAST_PLAYED) && ++kept > GENERATIONS_KEPT)
			remove_tree(
			    format("%s/" SESSION_SET_ASIDE "/%s", keeper->path, names.items[i]));
}

void aside_keep_runtime(struct keeper *keeper, const char *old)
{
	bool played = was_played(keeper->earlier);
	const char *place = played ? format("%s/" SESSION_SET_ASIDE "/" LAST_PLAYED, keeper->path) :
				     aside_folder(keeper);

	remove_tree(place);
	if (!path_make(path_parent(place), 0700) || rename(old, place) < 0)
		die_system("cannot set the old runtime folder aside, as %s", place);
	note(keeper, place);
}

void aside_note_files(struct keeper *keeper)
{
	json_each (file, json_get(keeper->prepared, "files"))
		if (json_string(file, "set_aside"))
			note(keeper, json_string(file, "set_aside"));
}

const char *aside_earlier_digest(const struct keeper *keeper, const char *copy)
{
	json_each (
	    file, json_get(json_get(json_get(keeper->earlier, "provenance"), "execution"), "files"))
		if (text_equal(json_string(file, "copy"), copy))
			return json_string(file, "sha256");
	return NULL;
}
