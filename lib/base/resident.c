#include "lib/base/resident.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"

/* A command's descriptors are below the first of these, and all that it opens below the second. */
enum { MOST_DESCRIPTORS = HANDOVER_LIMIT, DOOR = 128 };
enum { MOST_TEXTS = 1024, TEXT_LIMIT = 64 << 10, MOST_OTHERS = 4 };

/* One message on the door, with the descriptors attached. The answer is an int. */
static struct order {
	size_t word_count, text_count, descriptor_count;
	int numbers[MOST_DESCRIPTORS];
	char text[TEXT_LIMIT]; /* the words and then the variables, each with its NUL */
} outgoing, incoming;

union attachments {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(MOST_DESCRIPTORS * sizeof(int))];
};

/* The linker puts these around the section. */
extern char per_command_start[] __asm__("__start_per_command"),
    per_command_end[] __asm__("__stop_per_command");

static PER_COMMAND const char *texts[MOST_TEXTS + 2];

int resident_keep(int descriptor)
{
	int moved = descriptor < 0 ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, DOOR + 1);

	if (descriptor >= 0 && (moved < 0 || close(descriptor) < 0))
		die_system("cannot keep a descriptor");
	return moved;
}

struct resident resident_start(struct command command)
{
	int ends[2], nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);

	make_socket_pair(SOCK_SEQPACKET, ends);
	command_pass(&command, ends[1], DOOR);
	for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
		command_pass(&command, nowhere, descriptor);
	struct child child = process_start(&command);

	close(ends[1]);
	close(nowhere);
	return (
	    struct resident){ { child.pid, resident_keep(child.pidfd) }, resident_keep(ends[0]) };
}

static bool pack_texts(const char *const *text, size_t *used)
{
	for (; *text; text++, outgoing.text_count++) {
		size_t size = strlen(*text) + 1;

		if (size > TEXT_LIMIT - *used || outgoing.text_count == MOST_TEXTS)
			return false;
		memcpy(outgoing.text + *used, *text, size);
		*used += size;
	}
	return true;
}

/* Those that are handed over, and those that exec would leave open. */
static void pack_descriptors(const struct command *command, int *ours)
{
	struct pollfd all[MOST_DESCRIPTORS];

	/* One call tells which are open. */
	for (int number = 0; number < MOST_DESCRIPTORS; number++)
		all[number] = (struct pollfd){ number, 0, 0 };
	poll(all, MOST_DESCRIPTORS, 0);
	for (int number = 0; number < MOST_DESCRIPTORS; number++) {
		int source =
		    all[number].revents != POLLNVAL && fcntl(number, F_GETFD) == 0 ? number : -1;

		for (size_t i = 0; i < command->handover_count; i++)
			source = command->handovers[i].theirs == number ?
			    command->handovers[i].ours :
			    source;
		if (source >= 0) {
			ours[outgoing.descriptor_count] = source;
			outgoing.numbers[outgoing.descriptor_count++] = number;
		}
	}
}

bool resident_order(const struct resident *resident, const struct command *command)
{
	int ours[MOST_DESCRIPTORS];
	size_t used = 0;

	outgoing.text_count = outgoing.descriptor_count = 0;
	bool fits = pack_texts(command->words, &used);

	outgoing.word_count = outgoing.text_count;
	if (!fits ||
	    !pack_texts(
		command->environment ? command->environment : (const char *const *)environ, &used))
		return false;
	pack_descriptors(command, ours);
	size_t size = outgoing.descriptor_count * sizeof(int);
	union attachments attached = { .header = { .cmsg_len = CMSG_LEN(size),
					   .cmsg_level = SOL_SOCKET,
					   .cmsg_type = SCM_RIGHTS } };
	struct msghdr message = { .msg_iov = &(struct iovec){ &outgoing,
				      offsetof(struct order, text) + used },
		.msg_iovlen = 1,
		.msg_control = &attached,
		.msg_controllen = CMSG_SPACE(size) };

	memcpy(CMSG_DATA(&attached.header), ours, size);
	return sendmsg(resident->door, &message, MSG_NOSIGNAL) > 0;
}

static int reap(struct resident *resident)
{
	struct child child = resident->child;

	close(resident->door);
	*resident = (struct resident){ .door = -1 };
	return process_wait(child);
}

int resident_wait(struct resident *resident)
{
	int status;

	return TEMP_FAILURE_RETRY(read(resident->door, &status, sizeof(status))) == sizeof(status) ?
	    status :
	    reap(resident);
}

int resident_stop(struct resident *resident)
{
	return resident->child.pid ? reap(resident) : EXIT_NOT_TAKEN;
}

/* In two steps, because they arrive under the very numbers that they are to have. */
static void place_descriptors(const union attachments *attached)
{
	int arrived[MOST_DESCRIPTORS];
	size_t count = incoming.descriptor_count;

	if (count > MOST_DESCRIPTORS || attached->header.cmsg_len != CMSG_LEN(count * sizeof(int)))
		exit(EXIT_NOT_TAKEN);
	memcpy(arrived, CMSG_DATA(&attached->header), count * sizeof(int));
	for (size_t i = 0; i < count; i++)
		arrived[i] = resident_keep(arrived[i]);
	for (size_t i = 0; i < count; i++)
		if (dup3(arrived[i], incoming.numbers[i], 0) < 0 || close(arrived[i]) < 0)
			die_system("cannot take a descriptor");
}

/* The words, a NULL, the variables, and another NULL. */
static void unpack_texts(void)
{
	const char *text = incoming.text;

	for (size_t i = 0; i < incoming.text_count && i < MOST_TEXTS; i++, text += strlen(text) + 1)
		texts[i + (i >= incoming.word_count)] = text;
	environ = (char **)texts + incoming.word_count + 1;
}

const char *const *resident_next(const struct pollfd *others, size_t count)
{
	struct pollfd watched[1 + MOST_OTHERS] = { { DOOR, POLLIN, 0 } };
	union attachments attached = { .bytes = { 0 } };
	struct msghdr message = { .msg_iov = &(struct iovec){ &incoming, sizeof(incoming) },
		.msg_iovlen = 1,
		.msg_control = &attached,
		.msg_controllen = sizeof(attached) };

	close_range(0, DOOR - 1, 0);
	memset(per_command_start, 0,
	    (size_t)((uintptr_t)per_command_end - (uintptr_t)per_command_start));
	if (fcntl(DOOR, F_SETFD, FD_CLOEXEC) < 0 || count > MOST_OTHERS)
		exit(EXIT_USAGE);
	for (size_t i = 0; i < count; i++)
		watched[1 + i] = others[i];
	poll_until(watched, 1 + count, NO_DEADLINE);
	for (size_t i = 0; i < count; i++)
		if (watched[1 + i].revents)
			exit(EXIT_NOT_TAKEN);
	if (recvmsg(DOOR, &message, MSG_CMSG_CLOEXEC) <= 0)
		exit(EXIT_NOT_TAKEN);
	place_descriptors(&attached);
	unpack_texts();
	return texts;
}

void resident_done(int status)
{
	fflush(NULL);
	close_range(0, DOOR - 1, 0);
	if (send(DOOR, &status, sizeof(status), MSG_NOSIGNAL) < 0)
		exit(status);
}
