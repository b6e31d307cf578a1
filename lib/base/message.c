#include "lib/base/message.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/number.h"
#include "lib/base/text.h"

union attachments {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(MESSAGE_DESCRIPTOR_LIMIT * sizeof(int)) +
	    CMSG_SPACE(sizeof(struct ucred))];
};

bool message_send(int socket, const struct message *message)
{
	size_t size = message->count * sizeof(int);
	union attachments attached = { .bytes = { 0 } };
	struct msghdr header = { .msg_iov = &(
				     struct iovec){ (char *)message->text, strlen(message->text) },
		.msg_iovlen = 1,
		.msg_control = &attached,
		.msg_controllen = size ? CMSG_SPACE(size) : 0 };

	attached.header.cmsg_len = CMSG_LEN(size);
	attached.header.cmsg_level = SOL_SOCKET;
	attached.header.cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(&attached.header), message->descriptors, size);
	return sendmsg(socket, &header, MSG_NOSIGNAL | MSG_DONTWAIT) >= 0;
}

bool message_say(int socket, const char *word, int number)
{
	struct message message = { .count = 0 };

	snprintf(message.text, sizeof(message.text), "%s %d", word, number);
	return message_send(socket, &message);
}

static void take_attachment(struct message *message, const struct cmsghdr *part)
{
	struct ucred credentials;
	int descriptor;

	if (part->cmsg_type == SCM_CREDENTIALS) {
		memcpy(&credentials, CMSG_DATA(part), sizeof(credentials));
		message->sender = credentials.pid;
	}
	for (size_t at = 0; part->cmsg_type == SCM_RIGHTS && CMSG_LEN(at) < part->cmsg_len;
	     at += sizeof(int)) {
		memcpy(&descriptor, CMSG_DATA(part) + at, sizeof(int));
		if (message->count < MESSAGE_DESCRIPTOR_LIMIT)
			message->descriptors[message->count++] = descriptor;
		else
			close(descriptor);
	}
}

bool message_receive(int socket, struct message *message)
{
	union attachments attached = { .bytes = { 0 } };
	struct msghdr header = { .msg_iov =
				     &(struct iovec){ message->text, sizeof(message->text) - 1 },
		.msg_iovlen = 1,
		.msg_control = &attached,
		.msg_controllen = sizeof(attached) };

	*message = (struct message){ .count = 0 };
	if (recvmsg(socket, &header, MSG_CMSG_CLOEXEC) <= 0)
		return false;
	for (struct cmsghdr *part = CMSG_FIRSTHDR(&header); part; part = CMSG_NXTHDR(&header, part))
		take_attachment(message, part);
	return true;
}

bool message_is(const struct message *message, const char *word, int *number)
{
	int64_t value;

	if (!text_starts_with(message->text, word) || message->text[strlen(word)] != ' ' ||
	    !parse_integer(message->text + strlen(word) + 1, 0, INT_MAX, &value))
		return false;
	*number = (int)value;
	return true;
}

void message_close(struct message *message)
{
	while (message->count > 0)
		close(message->descriptors[--message->count]);
}
