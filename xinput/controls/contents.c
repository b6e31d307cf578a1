/* What controls hold. */
#include "xinput/controls/tree.h"

#include <math.h>
#include <string.h>

#include "lib/base/text.h"

enum { CHARACTER_LIMIT = 1 << 18 };

static const char *name_of(struct object object)
{
	return answer_text(bus_ask_property(object, "Accessible", "Name"));
}

static bool is_blank(const char *text)
{
	return !text || !*text;
}

const char *contents_first_label(const struct control *control)
{
	const char *label = control->role == ATSPI_ROLE_LABEL ? control->name : NULL;

	for (const struct control *child = control->first_child; child && !label;
	     child = child->next)
		label = contents_first_label(child);
	return label;
}

/* In a browser, the selection belongs to the list below the combo box. */
const char *contents_choice(const struct control *control)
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
	if (control->toolkit == GTK4)
		return contents_first_label(control);
	return control_is_in_browser(control) ?
	    NULL :
	    answer_text(bus_ask_property(control->object, "Accessible", "Name"));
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

/* Java and LibreOffice give even a button a number. */
static bool has_range(const struct control *control)
{
	switch (control->role) {
	case ATSPI_ROLE_SLIDER:
	case ATSPI_ROLE_SPIN_BUTTON:
	case ATSPI_ROLE_PROGRESS_BAR:
	case ATSPI_ROLE_LEVEL_BAR:
	case ATSPI_ROLE_SCROLL_BAR:
	case ATSPI_ROLE_DIAL:
		return true;
	default:
		return false;
	}
}

/* Such as a paragraph, or a status line, whose words are neither its name nor a child's. */
static bool says_more(const struct control *control)
{
	const char *text = control->text;

	if (is_blank(text) || !text[strspn(text, " \n")] || text_equal(text, control->name))
		return false;
	for (const struct control *child = control->first_child; child; child = child->next)
		if (child->role == ATSPI_ROLE_STATIC || child->role == ATSPI_ROLE_LABEL)
			return false;
	return true;
}

/* The text of the field inside a combo box that can be typed in; or NULL. */
static const char *typed_text(const struct control *control)
{
	const char *text = NULL;

	for (const struct control *child = control->first_child; child && !text;
	     child = child->next)
		if (child->role == ATSPI_ROLE_TEXT || child->role == ATSPI_ROLE_ENTRY)
			text = control_is(child, ATSPI_STATE_EDITABLE) ? child->text : NULL;
		else if (child->role == ATSPI_ROLE_FILLER || child->role == ATSPI_ROLE_PANEL)
			text = typed_text(child);
	return text;
}

static const char *value_of(const struct control *control, double number)
{
	bool editable = control_is(control, ATSPI_STATE_EDITABLE);
	const char *choice = control->role == ATSPI_ROLE_COMBO_BOX ? typed_text(control) : NULL;

	if (!choice && control->role == ATSPI_ROLE_COMBO_BOX && !editable)
		choice = contents_choice(control);
	if (choice)
		return choice;
	if (!isnan(number) && (control->role != ATSPI_ROLE_SPIN_BUTTON || is_blank(control->text)))
		return format("%.15g", number);
	return control_takes_input(control) || editable || says_more(control) ? control->text :
										NULL;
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
		if (interfaces.count && has_range(tree->all[i]) &&
		    text_is_among(ATSPI_DBUS_INTERFACE_VALUE, interfaces.items))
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
	for (size_t i = 0; i < tree->count; i++)
		if (asked[i].text)
			tree->all[i]->text = without_children(answer_text(asked[i].text));
	for (size_t i = 0; i < tree->count; i++) {
		if (!is_secret(tree->all[i]))
			tree->all[i]->value =
			    value_of(tree->all[i], answer_number(asked[i].number, NAN));
	}
}
