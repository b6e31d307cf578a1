/* What controls are called, and what they hold. */
#include "xinput/controls/tree.h"

#include <math.h>
#include <string.h>

#include "lib/base/text.h"

enum { CHARACTER_LIMIT = 1 << 18 };

static bool takes_input(const struct control *control)
{
	switch (control->role) {
	case ATSPI_ROLE_TEXT:
	case ATSPI_ROLE_ENTRY:
	case ATSPI_ROLE_PASSWORD_TEXT:
	case ATSPI_ROLE_SPIN_BUTTON:
	case ATSPI_ROLE_COMBO_BOX:
	case ATSPI_ROLE_SLIDER:
		return true;
	default:
		return false;
	}
}

static const char *name_of(struct object object)
{
	return answer_text(bus_ask_property(object, "Accessible", "Name"));
}

static bool is_blank(const char *text)
{
	return !text || !*text;
}

void contents_read_labels(struct tree *tree)
{
	for (size_t i = 0; i < tree->count; i++) {
		struct control *control = tree->all[i];
		bool is_combo = control->role == ATSPI_ROLE_COMBO_BOX;

		/* A combo box often gives its choice as its name. */
		if (!takes_input(control) || (!is_blank(control->name) && !is_combo))
			continue;
		const char *label = name_of(
		    answer_relation(bus_ask(control->object, "Accessible", "GetRelationSet", ""),
			ATSPI_RELATION_LABELLED_BY));

		if (is_blank(label) || text_equal(label, control->name))
			continue;
		control->value = is_combo && !control->quirks.searches ? control->name : NULL;
		control->name = label;
	}
}

/* In a browser, the selection belongs to the list below the combo box. */
static const char *read_choice(const struct control *control)
{
	struct object holder = control->object;

	for (int level = 0; level < 2 && holder.path; level++) {
		struct list interfaces =
		    answer_texts(bus_ask(holder, "Accessible", "GetInterfaces", ""));
		const char *chosen = NULL;

		if (interfaces.count &&
		    text_is_among(ATSPI_DBUS_INTERFACE_SELECTION, interfaces.items))
			chosen = name_of(answer_object(
			    bus_ask(holder, "Selection", "GetSelectedChild", "i", 0)));
		if (!is_blank(chosen))
			return chosen;
		holder = answer_object(bus_ask(holder, "Accessible", "GetChildAtIndex", "i", 0));
	}
	return NULL;
}

static bool is_secret(const struct control *control)
{
	for (; control; control = control->parent)
		if (control->role == ATSPI_ROLE_PASSWORD_TEXT)
			return true;
	return false;
}

/* Browsers put U+FFFC in a text for each child that it has. */
static const char *without_children(const char *text)
{
	static const char mark[] = "\xef\xbf\xbc";

	for (char *at = (char *)text; at && (at = strstr(at, mark));)
		memmove(at, at + strlen(mark), strlen(at + strlen(mark)) + 1);
	return text;
}

static void settle_value(struct control *control, double number)
{
	const char *choice = control->role == ATSPI_ROLE_COMBO_BOX ? read_choice(control) : NULL;
	bool is_field = takes_input(control) || control_is(control, ATSPI_STATE_EDITABLE) ||
	    control->role == ATSPI_ROLE_TABLE_CELL;

	if (choice)
		control->value = choice;
	else if (is_field && control->text && control->role != ATSPI_ROLE_SLIDER &&
	    (*control->text || !control->value))
		control->value = control->text;
	else if (!isnan(number))
		control->value = format("%.15g", number);
}

void contents_read(struct tree *tree)
{
	struct asked {
		question *interfaces, *length, *text, *number;
	} *asked = allocate(tree->count, sizeof(*asked));

	for (size_t i = 0; i < tree->count; i++)
		if (!is_secret(tree->all[i]))
			asked[i].interfaces =
			    bus_ask(tree->all[i]->object, "Accessible", "GetInterfaces", "");
	for (size_t i = 0; i < tree->count; i++) {
		struct list interfaces = answer_texts(asked[i].interfaces);

		if (interfaces.count && text_is_among(ATSPI_DBUS_INTERFACE_TEXT, interfaces.items))
			asked[i].length =
			    bus_ask_property(tree->all[i]->object, "Text", "CharacterCount");
		if (interfaces.count && text_is_among(ATSPI_DBUS_INTERFACE_VALUE, interfaces.items))
			asked[i].number =
			    bus_ask_property(tree->all[i]->object, "Value", "CurrentValue");
	}
	for (size_t i = 0; i < tree->count; i++) {
		double length = answer_number(asked[i].length, -1);

		if (length == 0)
			tree->all[i]->text = "";
		else if (length > 0)
			asked[i].text = bus_ask(tree->all[i]->object, "Text", "GetText", "ii", 0,
			    length < CHARACTER_LIMIT ? (int)length : CHARACTER_LIMIT);
	}
	for (size_t i = 0; i < tree->count; i++) {
		if (asked[i].text)
			tree->all[i]->text = without_children(answer_text(asked[i].text));
		if (!is_secret(tree->all[i]))
			settle_value(tree->all[i], answer_number(asked[i].number, NAN));
	}
}
