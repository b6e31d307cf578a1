#include "lib/session/keysyms.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/base/text.h"

enum { LAST_KEYSYM = 0x1fffffff };

static const struct {
	const char *name;
	uint32_t keysym;
} names[] = { { "NoSymbol", 0 }, { "ISO_Level3_Shift", 0xfe03 }, { "ISO_Level5_Shift", 0xfe11 },
	{ "Left", 0xff51 }, { "Up", 0xff52 }, { "Right", 0xff53 }, { "Down", 0xff54 },
	{ "Mode_switch", 0xff7e }, { "Num_Lock", 0xff7f }, { "Shift_L", 0xffe1 },
	{ "Shift_R", 0xffe2 }, { "Control_L", 0xffe3 }, { "Control_R", 0xffe4 },
	{ "Caps_Lock", 0xffe5 }, { "Shift_Lock", 0xffe6 }, { "Meta_L", 0xffe7 },
	{ "Meta_R", 0xffe8 }, { "Alt_L", 0xffe9 }, { "Alt_R", 0xffea }, { "Super_L", 0xffeb },
	{ "Super_R", 0xffec }, { "Hyper_L", 0xffed }, { "Hyper_R", 0xffee } };

bool keysym_parse(const char *text, uint32_t *keysym)
{
	int64_t number;

	for (size_t i = 0; i < LENGTH(names); i++) {
		if (text_equal(text, names[i].name)) {
			*keysym = names[i].keysym;
			return true;
		}
	}
	/* Not decimal, or 1 would be taken for a number where the digit's key was meant. */
	if (!text_starts_with(text, "0x") || !parse_integer(text, 0, LAST_KEYSYM, &number))
		return false;
	*keysym = (uint32_t)number;
	return true;
}

const char *keysym_text(uint32_t keysym)
{
	for (size_t i = 0; i < LENGTH(names); i++)
		if (names[i].keysym == keysym)
			return names[i].name;
	return format("0x%" PRIx32, keysym);
}
