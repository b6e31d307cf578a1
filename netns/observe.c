#include "netns/observe.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <linux/ethtool.h>
#include <linux/sockios.h>

#include "lib/base/address.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

static bool ask(const char *interface, unsigned long question, struct ifreq *request)
{
	int handle = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	snprintf(request->ifr_name, sizeof(request->ifr_name), "%s", interface);
	bool answered = handle >= 0 && ioctl(handle, question, request) == 0;

	close(handle);
	return answered;
}

bool observe_is_running(const char *interface)
{
	struct ifreq request = { 0 };

	return ask(interface, SIOCGIFFLAGS, &request) && request.ifr_flags & IFF_RUNNING;
}

static void add_interface(cJSON *interfaces, const struct ifaddrs *entry)
{
	const struct sockaddr_ll *link = (const struct sockaddr_ll *)(const void *)entry->ifa_addr;
	struct ethtool_drvinfo driver = { .cmd = ETHTOOL_GDRVINFO };
	cJSON *interface = json_set(interfaces, entry->ifa_name, json_object());
	struct mac mac;

	memcpy(mac.bytes, link->sll_addr, sizeof(mac.bytes));
	json_set_integer(interface, "index", link->sll_ifindex);
	json_set_string(interface, "driver",
	    ask(entry->ifa_name, SIOCETHTOOL, &(struct ifreq){ .ifr_data = (char *)&driver }) ?
		driver.driver :
		NULL);
	json_set_string(interface, "mac", mac_text(mac));
	json_set_bool(interface, "up", entry->ifa_flags & IFF_UP);
	json_set_bool(interface, "running", entry->ifa_flags & IFF_RUNNING);
	json_set(interface, "addresses", json_array());
}

static struct in_addr ipv4_of(const struct sockaddr *address)
{
	return ((const struct sockaddr_in *)(const void *)address)->sin_addr;
}

static char *with_prefix(struct in_addr address, struct in_addr mask)
{
	return format("%s/%d", ipv4_text(address), __builtin_popcount(mask.s_addr));
}

static void add_routes(cJSON *network)
{
	enum { INTERFACE, DESTINATION, MASK = 7, FIELDS };
	cJSON *routes = json_set(network, "routes", json_array());
	struct buffer table = { 0 };
	bool default_route = false;

	if (!read_file(AT_FDCWD, "/proc/self/net/route", 1 << 20, &table))
		die_system("cannot read the routes");
	struct list lines = text_lines(table.data);

	for (size_t row = 1; row < lines.count; row++) {
		char *line = copy_string(lines.items[row]);
		const char *fields[FIELDS];

		for (int i = 0; i < FIELDS; i++)
			fields[i] = line ? strsep(&line, "\t") : "";
		struct in_addr destination = { (in_addr_t)strtoul(fields[DESTINATION], NULL, 16) };
		struct in_addr mask = { (in_addr_t)strtoul(fields[MASK], NULL, 16) };

		json_append(routes,
		    json_text(
			format("%s dev %s", with_prefix(destination, mask), fields[INTERFACE])));
		default_route |= mask.s_addr == 0;
	}
	json_set_bool(network, "default_route", default_route);
}

cJSON *observe_network(void)
{
	cJSON *network = json_object(),
	      *interfaces = json_set(network, "interfaces", json_object());
	struct ifaddrs *entries;
	bool ipv6 = false;

	if (getifaddrs(&entries) < 0)
		die_system("cannot read the interfaces");
	/* Every link comes before any address. */
	for (const struct ifaddrs *entry = entries; entry; entry = entry->ifa_next) {
		int family = entry->ifa_addr ? entry->ifa_addr->sa_family : AF_UNSPEC;

		if (family == AF_PACKET)
			add_interface(interfaces, entry);
		if (family == AF_INET)
			json_append(json_get(json_get(interfaces, entry->ifa_name), "addresses"),
			    json_text(with_prefix(
				ipv4_of(entry->ifa_addr), ipv4_of(entry->ifa_netmask))));
		ipv6 |= family == AF_INET6;
	}
	freeifaddrs(entries);
	json_set_bool(network, "ipv6", ipv6);
	add_routes(network);
	return network;
}
