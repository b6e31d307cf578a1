#include "netns/netlink.h"

#include <errno.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <linux/rtnetlink.h>
#include <linux/veth.h>

#include "lib/base/die.h"
#include "lib/base/memory.h"

/* Above the TAP's, and below the peer's: a guest that takes the first running link gets ours. */
enum { LINK_INDEX = 100, PEER_INDEX = 101 };

static void put_attribute(struct buffer *out, unsigned short type, const void *value, size_t length)
{
	struct rtattr header = { (unsigned short)RTA_LENGTH(length), type };

	buffer_append(out, &header, sizeof(header));
	buffer_append(out, value, length);
	buffer_append(out, "\0\0\0", RTA_ALIGN(length) - length);
}

static void put_nested(struct buffer *out, unsigned short type, struct buffer inner)
{
	put_attribute(out, type, inner.data, inner.length);
	free(inner.data);
}

static struct buffer link_body(const char *name, int index, unsigned int flags)
{
	struct ifinfomsg link = { .ifi_index = index, .ifi_flags = flags, .ifi_change = flags };
	struct buffer body = { 0 };

	buffer_append(&body, &link, sizeof(link));
	put_attribute(&body, IFLA_IFNAME, name, strlen(name) + 1);
	return body;
}

static int open_socket(unsigned int groups)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = groups };
	int link = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);

	if (link < 0 || bind(link, (struct sockaddr *)&address, sizeof(address)) < 0)
		die_system("cannot open a netlink socket");
	return link;
}

/* The kernel answers within the call that sends, so this cannot block. */
static int request(unsigned short type, unsigned short flags, struct buffer body)
{
	struct nlmsghdr header = { .nlmsg_len = (unsigned int)NLMSG_LENGTH(body.length),
		.nlmsg_type = type,
		.nlmsg_flags = (unsigned short)(flags | NLM_F_REQUEST | NLM_F_ACK) };
	struct iovec parts[] = { { &header, sizeof(header) }, { body.data, body.length } };
	struct {
		struct nlmsghdr header;
		struct nlmsgerr error;
	} answer;
	int link = open_socket(0);

	if (sendmsg(link, &(struct msghdr){ .msg_iov = parts, .msg_iovlen = LENGTH(parts) }, 0) <
		0 ||
	    recv(link, &answer, sizeof(answer), MSG_DONTWAIT) != sizeof(answer))
		die_system("cannot talk to the kernel over netlink");
	close(link);
	free(body.data);
	return answer.header.nlmsg_type == NLMSG_ERROR ? -answer.error.error : EPROTO;
}

int netlink_add_link(const char *name, const char *kind, const struct mac *mac, const char *peer)
{
	struct buffer body = link_body(name, LINK_INDEX, 0), information = { 0 }, data = { 0 };

	/* Now or never: ifb cannot change its address. */
	if (mac)
		put_attribute(&body, IFLA_ADDRESS, mac->bytes, sizeof(mac->bytes));
	put_attribute(&information, IFLA_INFO_KIND, kind, strlen(kind) + 1);
	if (strcmp(kind, "veth") == 0) {
		put_nested(&data, VETH_INFO_PEER, link_body(peer, PEER_INDEX, 0));
		put_nested(&information, IFLA_INFO_DATA, data);
	}
	put_nested(&body, IFLA_LINKINFO, information);
	return request(RTM_NEWLINK, NLM_F_CREATE | NLM_F_EXCL, body);
}

int netlink_bring_up(const char *name)
{
	return request(RTM_SETLINK, 0, link_body(name, 0, IFF_UP));
}

int netlink_add_address(const char *name, struct in_addr address, int prefix)
{
	struct ifaddrmsg header = { .ifa_family = AF_INET,
		.ifa_prefixlen = (unsigned char)prefix,
		.ifa_index = if_nametoindex(name) };
	struct buffer body = { 0 };

	buffer_append(&body, &header, sizeof(header));
	put_attribute(&body, IFA_LOCAL, &address, sizeof(address));
	return request(RTM_NEWADDR, NLM_F_CREATE | NLM_F_EXCL, body);
}

int netlink_watch_links(void)
{
	return open_socket(RTMGRP_LINK);
}
