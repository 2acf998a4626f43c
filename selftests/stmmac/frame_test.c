// SPDX-License-Identifier: GPL-2.0
/*
 * Send frames through an stmmac port that hands them back, and compare them.
 * The port must be up, with a loopback plug or a link partner that reflects.
 * Any other port sends one frame, addressed to itself, and is passed over.
 */
#include <arpa/inet.h>
#include <linux/ethtool.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "../kselftest_harness.h"

#define FRAMES		1000
#define BURST		50
#define SMALLEST	64	/* some link partners pad anything shorter */
#define TIMEOUT_S	5

struct port {
	int fd;
	unsigned char address[ETH_ALEN];
};

/* Both limits first, then a stride that gives each frame a size of its own. */
static int frame_size(int number)
{
	int sizes = ETH_FRAME_LEN - SMALLEST + 1;

	return number == 1 ? ETH_FRAME_LEN : SMALLEST + number * 367 % sizes;
}

static int make_frame(const struct port *port, int number, unsigned char *frame)
{
	struct ethhdr header = { .h_proto = htons(ETH_P_802_EX1) };
	unsigned int noise = number;

	memcpy(header.h_dest, port->address, ETH_ALEN);
	memcpy(header.h_source, port->address, ETH_ALEN);
	memcpy(frame, &header, ETH_HLEN);
	for (int i = ETH_HLEN; i < ETH_FRAME_LEN; i++) {
		noise = noise * 1664525 + 1013904223;
		frame[i] = noise >> 24;
	}
	return frame_size(number);
}

static bool frame_goes_out(const struct port *port, int number)
{
	unsigned char frame[ETH_FRAME_LEN];
	int size = make_frame(port, number, frame);

	return send(port->fd, frame, size, 0) == size;
}

static bool frame_comes_back(const struct port *port, int number)
{
	unsigned char want[ETH_FRAME_LEN], got[ETH_FRAME_LEN];
	int size = make_frame(port, number, want);

	return recv(port->fd, got, sizeof(got), MSG_TRUNC) == size && !memcmp(want, got, size);
}

static bool is_running_stmmac(int fd, const char *name, unsigned char *address)
{
	struct ethtool_drvinfo info = { .cmd = ETHTOOL_GDRVINFO };
	struct ifreq request = { .ifr_data = (void *)&info };

	snprintf(request.ifr_name, IFNAMSIZ, "%s", name);
	if (ioctl(fd, SIOCETHTOOL, &request))
		return false;
	if (strcmp(info.driver, "st_mac100") && strcmp(info.driver, "st_gmac") &&
	    strcmp(info.driver, "st_xgmac"))
		return false;
	if (ioctl(fd, SIOCGIFFLAGS, &request) || !(request.ifr_flags & IFF_RUNNING))
		return false;
	if (ioctl(fd, SIOCGIFHWADDR, &request))
		return false;
	memcpy(address, request.ifr_hwaddr.sa_data, ETH_ALEN);
	return true;
}

/* Anything may come back here: a damaged frame is a failure, not a skip. */
static bool is_looped_back(const struct port *port, int index)
{
	struct sockaddr_ll link = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(ETH_P_802_EX1),
		.sll_ifindex = index,
	};
	char byte;

	return !bind(port->fd, (struct sockaddr *)&link, sizeof(link)) &&
	       frame_goes_out(port, 0) && recv(port->fd, &byte, 1, 0) > 0;
}

FIXTURE(frames) {
	struct port port;
};

FIXTURE_SETUP(frames)
{
	struct timeval timeout = { .tv_sec = TIMEOUT_S };
	struct port *port = &self->port;
	struct if_nameindex *links;
	bool found = false;
	int room = 1 << 20;

	port->fd = socket(AF_PACKET, SOCK_RAW, 0);
	if (port->fd < 0)
		SKIP(return, "needs root and CONFIG_PACKET");
	ASSERT_EQ(0, setsockopt(port->fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout)));
	ASSERT_EQ(0, setsockopt(port->fd, SOL_SOCKET, SO_RCVBUFFORCE, &room, sizeof(room)));

	links = if_nameindex();
	ASSERT_FALSE(!links);
	for (int i = 0; !found && links[i].if_index; i++)
		found = is_running_stmmac(port->fd, links[i].if_name, port->address) &&
			is_looped_back(port, links[i].if_index);
	if_freenameindex(links);
	if (!found)
		SKIP(return, "needs an stmmac port that is up and looped back");
}

FIXTURE_TEARDOWN(frames)
{
	close(self->port.fd);
}

TEST_F_TIMEOUT(frames, one_at_a_time, 120)
{
	for (int i = 0; i < FRAMES; i++) {
		ASSERT_TRUE(frame_goes_out(&self->port, i));
		ASSERT_TRUE(frame_comes_back(&self->port, i))
			TH_LOG("frame %d, of %d bytes, is lost or damaged", i, frame_size(i));
	}
}

TEST_F_TIMEOUT(frames, in_bursts, 120)
{
	for (int first = 0; first < FRAMES; first += BURST) {
		for (int i = first; i < first + BURST; i++)
			ASSERT_TRUE(frame_goes_out(&self->port, i));
		for (int i = first; i < first + BURST; i++) {
			ASSERT_TRUE(frame_comes_back(&self->port, i))
				TH_LOG("frame %d, of %d bytes, is lost or damaged",
				       i, frame_size(i));
		}
	}
}

TEST_HARNESS_MAIN
