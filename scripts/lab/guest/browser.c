// SPDX-License-Identifier: GPL-2.0
/* The messages of a video call in a multi-process browser. docs/results.md gives the shape. */
#include <poll.h>
#include <time.h>

#include "lib/measure.h"
#include "lib/mesh.h"

#define USAGE "usage: browser NAME BROWSER-REQUESTS SANDBOX-REQUESTS"
#define SECONDS		2
#define SECOND		1000000000LL
#define MAX_HOPS	6

enum {
	DISPLAY = MAIN + 1, SOUND_SERVER,	/* other programs */
	BROWSER, NETWORK, CAPTURE,		/* trusted */
	RENDERER, GPU, AUDIO,			/* sandboxed */
	MEMBERS
};

static const struct route {
	int per_second;
	int hops[MAX_HOPS];			/* the first keeps the time */
} routes[] = {
	{ 100,	{ NETWORK, RENDERER } },				/* video packets in */
	{ 50,	{ NETWORK, RENDERER } },				/* audio packets in */
	{ 50,	{ RENDERER, NETWORK } },				/* audio packets out */
	{ 30,	{ CAPTURE, RENDERER, NETWORK } },			/* a frame out */
	{ 30,	{ GPU, RENDERER, GPU, DISPLAY, GPU } },			/* a frame shown */
	{ 100,	{ SOUND_SERVER, AUDIO, RENDERER, AUDIO, SOUND_SERVER } }, /* loudspeaker */
	{ 100,	{ SOUND_SERVER, AUDIO, RENDERER } },			/* microphone */
	{ 10,	{ DISPLAY, BROWSER, RENDERER, BROWSER } },		/* input */
};

#define NR_ROUTES ((int)ARRAY_SIZE(routes))

static const char *sandbox_requests;

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * SECOND + time.tv_nsec;
}

static void pass_on(int route, int hop)
{
	int next = routes[route].hops[hop + 1];

	if (next != MAIN)
		mesh_send(next, hop + 1, route);
}

static void serve_until(int member, long long deadline)
{
	struct pollfd inbox = { inboxes[member][0], POLLIN };
	long long left;

	while ((left = deadline - now()) > 0) {
		struct timespec timeout = { left / SECOND, left % SECOND };
		struct message message;

		if (ppoll(&inbox, 1, &timeout, NULL) <= 0)
			continue;
		message = mesh_receive(member);
		pass_on(message.subject, message.step);
	}
}

/* The sources have clocks of their own: each route is a millisecond later than the last. */
static long long due(int route, int sent)
{
	return sent * SECOND / routes[route].per_second + route * SECOND / 1000;
}

static int next_route(int member, const int *sent)
{
	int next = -1;

	for (int route = 0; route < NR_ROUTES; route++) {
		if (routes[route].hops[0] != member ||
		    sent[route] == SECONDS * routes[route].per_second)
			continue;
		if (next < 0 || due(route, sent[route]) < due(next, sent[next]))
			next = route;
	}
	return next;
}

static void take_part(int member)
{
	int sent[NR_ROUTES] = { }, route;
	struct message message;
	long long start;

	while ((message = mesh_receive(member)).step != MESSAGE_START)
		pass_on(message.subject, message.step);

	start = now();
	while ((route = next_route(member, sent)) >= 0) {
		serve_until(member, start + due(route, sent[route]++));
		pass_on(route, 0);
	}
	mesh_send(MAIN, MESSAGE_DONE, 0);
	for (;;)
		serve_until(member, now() + SECOND);
}

static void start_browser(int member)
{
	for (int child = BROWSER + 1; child < MEMBERS; child++)
		mesh_spawn(child, child < RENDERER ? "none" : sandbox_requests, take_part);
	mesh_send(MAIN, MESSAGE_DONE, 0);
	take_part(member);
}

int main(int argc, char **argv)
{
	if (argc != 4)
		errx(2, USAGE);
	sandbox_requests = argv[3];

	mesh_create(MEMBERS);
	mesh_spawn(DISPLAY, "none", take_part);
	mesh_spawn(SOUND_SERVER, "none", take_part);
	mesh_spawn(BROWSER, argv[2], start_browser);
	mesh_receive(MAIN);
	mesh_measure(argv[1], DISPLAY, SECONDS);
	return 0;
}
