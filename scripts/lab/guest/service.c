// SPDX-License-Identifier: GPL-2.0
/* A three-tier web service and its outside clients. docs/results.md gives the shape. */
#include "lib/measure.h"
#include "lib/mesh.h"

#define USAGE "usage: service NAME STATEMENTS REQUESTS"

/* A lane is one client, with the worker and the database back end that serve it. */
#define LANES		4
#define PAGES		50	/* for each client */

enum { FRONT = MAIN + 1, WORKERS, BACKENDS = WORKERS + LANES, CLIENTS = BACKENDS + LANES };
enum { QUESTION, ANSWER };

static long statements;

static void client(int member)
{
	mesh_receive(member);
	for (int page = 0; page < PAGES; page++) {
		mesh_send(FRONT, QUESTION, member - CLIENTS);
		mesh_receive(member);
	}
	mesh_send(MAIN, MESSAGE_DONE, 0);
	mesh_receive(member);
}

static void front(int member)
{
	for (;;) {
		struct message message = mesh_receive(member);
		int tier = message.step == QUESTION ? WORKERS : CLIENTS;

		mesh_send(tier + message.subject, message.step, message.subject);
	}
}

static void worker(int member)
{
	for (;;) {
		int lane = mesh_receive(member).subject;

		for (long i = 0; i < statements; i++) {
			mesh_send(BACKENDS + lane, QUESTION, lane);
			mesh_receive(member);
		}
		mesh_send(FRONT, ANSWER, lane);
	}
}

static void backend(int member)
{
	for (;;) {
		int lane = mesh_receive(member).subject;

		mesh_send(WORKERS + lane, ANSWER, lane);
	}
}

/* The front end makes the requests, and the rest of the service inherits them. */
static void start_service(int member)
{
	for (int lane = 0; lane < LANES; lane++) {
		mesh_spawn(WORKERS + lane, "none", worker);
		mesh_spawn(BACKENDS + lane, "none", backend);
	}
	mesh_send(MAIN, MESSAGE_DONE, 0);
	front(member);
}

int main(int argc, char **argv)
{
	if (argc != 4)
		errx(2, USAGE);
	statements = parse_number(argv[2], 0, 1000);

	mesh_create(CLIENTS + LANES);
	mesh_spawn(FRONT, argv[3], start_service);
	mesh_receive(MAIN);
	for (int lane = 0; lane < LANES; lane++)
		mesh_spawn(CLIENTS + lane, "none", client);
	mesh_measure(argv[1], CLIENTS, LANES * PAGES);
	return 0;
}
