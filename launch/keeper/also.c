/* A profile's further programs, which guest-init starts as it would for exec --detach. */
#include "launch/keeper/keeper.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/message.h"
#include "lib/session/guest-protocol.h"

static int words_file(struct list words)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < words.count; i++)
		buffer_append(&text, words.items[i], strlen(words.items[i]) + 1);
	return memory_file(text.data, text.length);
}

bool also_start(struct keeper *keeper, const cJSON *further, int64_t deadline)
{
	struct list words = json_strings(json_get(further, "program"));
	struct message answer = { 0 };
	int line[2], cause = 0;

	make_socket_pair(SOCK_SEQPACKET, line);
	struct message request = { .text = GUEST_SPAWN " 0",
		.descriptors = { [SPAWN_LINE] = line[1], [SPAWN_WORDS] = words_file(words) },
		.count = SPAWN_STDIO };

	/* If it has gone, the line closes unanswered. */
	message_send(keeper->control, &request);
	message_close(&request);
	bool answered =
	    keeper_await_descriptor(keeper, line[0], deadline) && message_receive(line[0], &answer);

	close(line[0]);
	if (answered && message_is(&answer, GUEST_FAILED, &cause))
		keeper_fail(keeper, "no-program",
		    format("cannot run %s in the sandbox: %s", words.items[0], strerror(cause)));
	return answered && !cause;
}
