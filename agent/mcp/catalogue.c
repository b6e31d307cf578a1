/* What a model is told of each tool. The schemas are written with ' for ", to be readable. */
#include "agent/mcp/tools.h"

#include <string.h>

#include "agent/mcp/options.h"
#include "agent/mcp/sessions.h"
#include "lib/base/text.h"

#define PROPERTY(name, type, description)                                                          \
	"'" name "': {'type': '" type "', 'description': '" description "'},"
#define CHOICE(name, choices, description)                                                         \
	"'" name "': {'type': 'string', 'enum': [" choices "], 'description': '" description "'},"
#define SESSION                                                                                    \
	PROPERTY("session", "string", "The name that start gave. Optional while there is only one.")
#define PICTURE                                                                                    \
	SESSION PROPERTY(                                                                          \
	    "screenshot", "boolean", "Also return a picture, once the screen has settled.")
#define INPUT                                                                                      \
	PICTURE PROPERTY("picture", "integer",                                                     \
	    "The number of the picture that you decided on. Nothing is sent if the screen has "    \
	    "changed since.")

/* clang-format off */
static const struct {
	const char *name, *description, *properties, *required;
	bool read_only;
} tools[] = {
	{ "start",
	  "Start a program on a private desktop. Returns the session's name and the screen's size.",
	  PROPERTY("profile", "string", "What to start.")
	  PROPERTY("screenshot", "boolean", "Also return a picture."),
	  "", false },
	{ "stop",
	  "End a session and its program. Unsaved work is lost.",
	  SESSION, "", false },
	{ "windows",
	  "List the visible windows, bottom first: kind, title, box and id. Far cheaper than a picture.",
	  SESSION, "", true },
	{ "screenshot",
	  "A picture of the screen. Every coordinate in every tool is in the pixels of this picture. "
	  "With a region, that part in full detail; coordinates still refer to the whole picture.",
	  SESSION
	  "'region': {'type': 'array', 'items': {'type': 'integer'}, 'minItems': 4, 'maxItems': 4,"
	  "  'description': 'Left, top, right and bottom.'},",
	  "", true },
	{ "type",
	  "Type any Unicode text into the focused window. A newline is Return. Click a field first.",
	  INPUT PROPERTY("text", "string", "The text."),
	  "'text'", false },
	{ "key",
	  "Press keys or shortcuts, such as Return, ctrl+s or alt+F4. For text, use type.",
	  INPUT
	  PROPERTY("keys", "string", "One chord, or several with spaces between them.")
	  PROPERTY("repeat", "integer", "How many times; 1 by default."),
	  "'keys'", false },
	{ "mouse",
	  "Use the pointer at x and y, or where it is. If accessibility is on, move and click can name "
	  "a control instead.",
	  INPUT
	  CHOICE("action", "'click', 'move', 'drag', 'scroll', 'down', 'up'", "click by default.")
	  PROPERTY("x", "integer", "From the left.")
	  PROPERTY("y", "integer", "From the top.")
	  PROPERTY("to_x", "integer", "Where a drag ends.")
	  PROPERTY("to_y", "integer", "Where a drag ends.")
	  CHOICE("button", "'left', 'middle', 'right'", "left by default.")
	  PROPERTY("count", "integer", "2 for a double click; or the notches to scroll.")
	  CHOICE("direction", "'up', 'down', 'left', 'right'", "For scroll."),
	  "", false },
	{ "window",
	  "Raise, move, resize or close one window, given by its id or its title.",
	  PICTURE
	  CHOICE("action", "'raise', 'move', 'resize', 'close'", "close asks the program, which may ask back.")
	  PROPERTY("id", "integer", "As windows lists it.")
	  PROPERTY("title", "string", "A regular expression that only its title matches.")
	  PROPERTY("x", "integer", "For move: its left edge.")
	  PROPERTY("y", "integer", "For move: its top edge.")
	  PROPERTY("width", "integer", "For resize.")
	  PROPERTY("height", "integer", "For resize."),
	  "'action'", false },
	{ "clipboard",
	  "Read the text that was copied, or set it. To paste, press the program's keys afterwards.",
	  SESSION
	  CHOICE("action", "'get', 'set'", "Which of the two.")
	  PROPERTY("text", "string", "For set."),
	  "'action'", false },
	{ "wait",
	  "Wait for one thing. Input already waits for the screen to settle, so this is for slow work.",
	  PICTURE
	  PROPERTY("window", "string", "A regular expression: until a title matches.")
	  PROPERTY("gone", "string", "A regular expression: until no title matches.")
	  PROPERTY("still", "number", "Until nothing has changed for these seconds.")
	  PROPERTY("seconds", "number", "For this long.")
	  PROPERTY("timeout", "number", "In seconds; 30 by default."),
	  "", true },
	{ "accessibility",
	  "List the controls that are showing: id, role, name, value, middle and states. It works only "
	  "if the operator has turned it on, as do fill, choose, check, menu and wait_for_control.",
	  SESSION
	  PROPERTY("contains", "string", "List only those with this in their line.")
	  PROPERTY("changes", "boolean", "List only what is new, changed or gone since you last asked.")
	  PROPERTY("tokens", "integer", "About how long the list may be; 2000 by default."),
	  "", true },
	{ "fill",
	  "Replace the text of a field, and check that it took. Like the next three, it waits for its "
	  "control and scrolls to it.",
	  PICTURE PROPERTY("text", "string", "The new text."),
	  "'text'", false },
	{ "choose",
	  "Pick an option of a combo box, a list or a row of tabs.",
	  PICTURE PROPERTY("option", "string", "Its name."),
	  "'option'", false },
	{ "check",
	  "Set or clear a check box, a radio button or a switch.",
	  PICTURE, "", false },
	{ "menu",
	  "Go through menus, beginning in the menu bar.",
	  PICTURE
	  "'items': {'type': 'array', 'items': {'type': 'string'}, 'description': 'Such as File, then Save As...'},",
	  "'items'", false },
	{ "wait_for_control",
	  "Wait until a control is there, is gone, or has a state or a value.",
	  PICTURE PROPERTY("timeout", "number", "In seconds; 30 by default."),
	  "", true },
	{ "ask_for_help",
	  "Ask a person to take over the screen, as for a password, and wait until they hand it back. "
	  "You do not see what they do.",
	  PICTURE
	  PROPERTY("message", "string", "What they are to do.")
	  PROPERTY("timeout", "integer", "In seconds; 50 by default. Call again to go on waiting."),
	  "'message'", false },
	{ "batch",
	  "Call several tools, other than start and stop, in order, in one round trip. "
	  "It stops at the first failure.",
	  PICTURE
	  "'steps': {'type': 'array', 'maxItems': 100, 'items': {'type': 'object', 'required': ['tool'],"
	  "  'additionalProperties': false,"
	  "  'properties': {'tool': {'type': 'string'}, 'arguments': {'type': 'object'}}}},",
	  "'steps'", false },
};

static const struct {
	const char *code, *text;
} advice[] = {
	{ "taken-over", "Call ask_for_help to wait until they have done." },
	{ "stale-frame", "Call screenshot, and decide again." },
	{ "no-window", "Call windows to see which there are." },
	{ "ambiguous-window", "Call windows, and give the id of one." },
	{ "modal-dialog", "Deal with that dialog first." },
	{ "occluded", "Bring the window to the front with the tool window, or close what covers it." },
	{ "no-node", "Call accessibility to see which controls there are." },
	{ "ambiguous-node", "Call accessibility, and give the id of one as \"node\"." },
};
/* clang-format on */

const char *tools_advice(const char *code)
{
	for (size_t i = 0; i < LENGTH(advice); i++)
		if (text_equal(code, advice[i].code))
			return advice[i].text;
	return NULL;
}

static cJSON *make_schema(const char *properties, const char *required)
{
	char *text = format("{'type': 'object', 'additionalProperties': false, 'required': [%s], "
			    "'properties': {%.*s}}",
	    required, (int)strlen(properties) - 1, properties);

	for (char *quote = text; (quote = strchr(quote, '\''));)
		*quote = '"';
	return json_parse_object(text, strlen(text));
}

/* The options that the table of commands offers to models. */
static void add_options(cJSON *schema, enum verb verb)
{
	each_option (row, UINT64_C(1) << verb) {
		if (!row->for_models)
			continue;
		cJSON *property =
		    json_set(json_get(schema, "properties"), argument_name(row), json_object());

		json_set_string(property, "type", argument_type(row));
		json_set_string(property, "description", row->for_models);
	}
}

static void describe_offers(cJSON *start)
{
	cJSON *profile =
	    json_get(json_get(json_get(start, "inputSchema"), "properties"), "profile");
	cJSON *names = json_set(profile, "enum", json_array());

	json_each (offer, sessions_offers()) {
		const char *name = json_string(offer, "name"),
			   *description = json_string(offer, "description");

		json_append(names, json_text(name));
		if (description)
			json_set_string(profile, "description",
			    format("%s %s: %s.", json_string(profile, "description"), name,
				description));
	}
}

static const cJSON *catalogue(void)
{
	static cJSON *all;

	if (all)
		return all;
	struct arena *current = arena_use(NULL);
	struct arena scratch = { 0 };

	arena_use(&scratch);
	all = json_array();
	/* With nothing to start, there is nothing to stop. */
	for (size_t i = json_first(sessions_offers()) ? 0 : 2; i < LENGTH(tools); i++) {
		cJSON *tool = json_append(all, json_object());

		json_set_string(tool, "name", tools[i].name);
		json_set_string(tool, "description", tools[i].description);
		add_options(json_set(tool, "inputSchema",
				make_schema(tools[i].properties, tools[i].required)),
		    text_equal(tools[i].name, "wait_for_control") ? VERB_CONTROL_WAIT :
								    verb_named(tools[i].name));
		json_set_bool(json_set(tool, "annotations", json_object()), "readOnlyHint",
		    tools[i].read_only);
		if (i == 0)
			describe_offers(tool);
	}
	arena_use(NULL);
	all = json_copy(all);
	arena_free(&scratch);
	arena_use(current);
	return all;
}

cJSON *tools_list(void)
{
	return json_copy(catalogue());
}

const cJSON *tool_described(const char *name)
{
	json_each (tool, catalogue())
		if (text_equal(json_string(tool, "name"), name))
			return tool;
	return NULL;
}
