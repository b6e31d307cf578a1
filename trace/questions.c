#include "trace/questions.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/die.h"

/* The other side asks one thing at a time, so no read can go past the line. */
const char *question_read(void)
{
	static char line[128];
	size_t length = 0;

	while (!length || line[length - 1] != '\n') {
		ssize_t more =
		    TEMP_FAILURE_RETRY(read(STDIN_FILENO, line + length, sizeof(line) - length));

		if (more <= 0)
			exit(EXIT_DONE);
		length += (size_t)more;
	}
	line[length - 1] = '\0';
	return line;
}

void answer_give(cJSON *answer)
{
	json_print(answer);
	cJSON_Delete(answer);
}

void answer_flag(const char *word)
{
	cJSON *answer = json_object();

	json_set_bool(answer, word, true);
	answer_give(answer);
}
