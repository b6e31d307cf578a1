/* Short messages with descriptors attached, on Unix sockets that keep their boundaries. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { MESSAGE_DESCRIPTOR_LIMIT = 8 };

struct message {
	char text[32];
	int descriptors[MESSAGE_DESCRIPTOR_LIMIT];
	size_t count;
	pid_t sender; /* in our pid namespace, if the socket has SO_PASSCRED */
};

/* Never blocks. Leaves the cause of a failure in errno. */
bool message_send(int socket, const struct message *message);
/* Sends "WORD NUMBER". */
bool message_say(int socket, const char *word, int number);
/* False at the end, or on an error. The descriptors close on exec. */
bool message_receive(int socket, struct message *message);
/* Whether it is "WORD NUMBER", for that word. */
bool message_is(const struct message *message, const char *word, int *number);
void message_close(struct message *message);
