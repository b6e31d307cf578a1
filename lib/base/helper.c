#include "lib/base/helper.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/file.h"

enum { ANSWER_LIMIT = 16 << 20 };

int helper_start(struct command *command)
{
	int ends[2], errors = json_memory_file(NULL);

	make_socket_pair(SOCK_STREAM, ends);
	command_pass(command, ends[1], STDIN_FILENO);
	command_pass(command, ends[1], STDOUT_FILENO);
	command_pass(command, errors, STDERR_FILENO);
	command->own_session = true;
	close(process_start(command).pidfd);
	close(ends[1]);
	close(errors);
	return ends[0];
}

cJSON *helper_ask(int socket, const void *question, size_t length)
{
	struct buffer text = { 0 };
	char block[16384];
	ssize_t moved;

	/* If it has ended already, its error is there to read. */
	send_all(socket, question, length);
	while (text.length < ANSWER_LIMIT && (moved = recv(socket, block, sizeof(block), 0)) > 0) {
		buffer_append(&text, block, (size_t)moved);
		if (block[moved - 1] == '\n')
			break;
	}
	cJSON *answer = json_parse_object(buffer_string(&text), text.length);

	release(text.data);
	return answer;
}
