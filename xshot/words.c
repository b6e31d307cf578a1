#include "xshot/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void append_folded(struct buffer *out, const char *text)
{
	for (buffer_string(out); text && *text; text++) {
		int letter = *text & 0x80 ? *text : tolower((unsigned char)*text);

		if (!strchr(" \t\r\n", letter))
			buffer_append(out,
			    &(char){ (char)(letter == '0' ? 'o' :
				    strchr("1i|", letter) ? 'l' :
							    letter) },
			    1);
	}
}

struct box words_find(const cJSON *words, const char *phrase)
{
	struct buffer wanted = { 0 }, all = { 0 };
	struct box box = { 0 };

	append_folded(&wanted, phrase);
	json_each (word, words)
		append_folded(&all, json_string(word, "text"));
	const char *found = strstr(buffer_string(&all), wanted.data);
	size_t start = found ? (size_t)(found - all.data) : 0,
	       end = found ? start + wanted.length : 0;

	all.length = 0;
	json_each (word, words) {
		size_t begins = all.length;

		append_folded(&all, json_string(word, "text"));
		if (begins < end && all.length > start)
			box = box_union(box, box_from_json(word));
	}
	free(wanted.data);
	free(all.data);
	return box;
}
