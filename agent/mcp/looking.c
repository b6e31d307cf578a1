/* The tools that send nothing. */
#include "agent/mcp/uses.h"

#include <string.h>

#include "agent/mcp/options.h"
#include "lib/base/text.h"

enum { MOST_LINES = 200, TITLE_LIMIT = 120 };

const char *quoted(const char *text)
{
	return text_json_string(text ?
		format("%.*s", (int)text_valid_length(text, strnlen(text, TITLE_LIMIT)), text) :
		"");
}

struct point shown_at(const struct screen *screen, const cJSON *box, int halves)
{
	return view_to_shown(&screen->view,
	    (struct point){
		(int)(json_integer(box, "x", 0) + halves * json_integer(box, "width", 0) / 2),
		(int)(json_integer(box, "y", 0) + halves * json_integer(box, "height", 0) / 2) });
}

static void list_lines(struct list lines, const char *if_none, struct answer *answer)
{
	size_t total = lines.count;

	if (total > MOST_LINES)
		lines.items[lines.count = MOST_LINES] = NULL;
	answer->text = !total ?
	    if_none :
	    format("%s%s", untrusted(list_join(&lines, "\n")),
		total > MOST_LINES ? format("\nand %zu more", total - MOST_LINES) : "");
}

bool use_windows(struct screen *screen, struct fields *fields, struct answer *answer)
{
	struct list lines = { 0 };

	(void)fields;
	if (!screen_run(screen, "windows", WORDS("--screen-number", "0"), NULL, answer))
		return false;
	json_each (window, json_get(answer->said, "windows")) {
		struct point from = shown_at(screen, json_get(window, "window_geometry"), 0),
			     to = shown_at(screen, json_get(window, "window_geometry"), 2);

		list_add(&lines,
		    format("%s %s from %d,%d to %d,%d id %s", json_string(window, "window_kind"),
			quoted(json_string(window, "window_title")), from.x, from.y, to.x, to.y,
			json_compact(json_get(window, "window_id"))));
	}
	list_lines(lines, "There are no windows.", answer);
	return true;
}

bool use_screenshot(struct screen *screen, struct fields *fields, struct answer *answer)
{
	return screen_look(screen, field(fields, "region"), answer);
}

bool use_wait(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *window = field_word(fields, "window"), *gone = field_word(fields, "gone"),
		   *text = field_word(fields, "text");
	double still = field_number(fields, "still", 0, LONGEST_WAIT_SECONDS, -1),
	       seconds = field_number(fields, "seconds", 0, LONGEST_WAIT_SECONDS, -1);
	double timeout = field_number(fields, "timeout", 0, LONGEST_WAIT_SECONDS, 30);
	struct list words = option_words(VERB_WAIT, NULL, fields);

	if (!!window + !!gone + !!text + (still >= 0) + (seconds >= 0) != 1)
		fields_refuse(fields, "give exactly one of window, gone, text, still and seconds");
	if (seconds >= 0)
		fields_fit(fields, "\"seconds\"", WORDS("timeout"), NULL);
	if (!answer_accepts(answer, fields))
		return false;
	if (seconds >= 0)
		return screen_wait(screen, seconds, answer);
	if (window || gone)
		LIST_ADD(&words, window ? "--any" : "--gone", "--title", window ? window : gone);
	else
		list_add(&words, "--root");
	if (still >= 0)
		LIST_ADD(&words, "--stable-for", format("%.3f", still));
	LIST_ADD(&words, "--timeout", format("%.3f", timeout + (still > 0 ? still : 0)));
	if (!screen_run(screen, "wait", words.items, NULL, answer))
		return false;
	struct point middle = shown_at(screen, json_get(answer->said, "match"), 1);

	answer->text = text ? format("It is at %d,%d.", middle.x, middle.y) : NULL;
	return true;
}
