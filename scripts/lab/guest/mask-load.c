// SPDX-License-Identifier: GPL-2.0
/* mask-load LOAD OPS: a load that masks interrupts or meets them, in a window of that name. */
#include <arpa/inet.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "lib/measure.h"

static int ends[2], sender;
static char *page;

static void ignore(int signal)
{
}

static int map_page(int flags)
{
	page = mmap(page, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
	return page == MAP_FAILED;
}

static int fault(void)
{
	*page = 1;
	return map_page(MAP_FIXED);
}

static int take_signal(void)
{
	return raise(SIGALRM);
}

static int use_pipe(void)
{
	return write(ends[1], page, 1) != 1 || read(ends[0], page, 1) != 1;
}

static int nap(void)
{
	return usleep(20);
}

/* Nobody listens. The guest's second interface receives it, and drops it. */
static int send_packet(void)
{
	const struct sockaddr_in all = { AF_INET, htons(9), { inet_addr("192.0.2.255") } };

	return sendto(sender, page, 64, 0, (const struct sockaddr *)&all, sizeof(all)) != 64;
}

static const struct {
	const char *name;
	int (*op)(void);
	long timer_us;
} loads[] = {
	{ "faults", fault }, { "signals", take_signal }, { "timers", use_pipe, 20 },
	{ "naps", nap }, { "packets", send_packet },
};

int main(int argc, char **argv)
{
	struct itimerval storm = { };
	struct measurement m;
	size_t load = 0;
	long ops;

	while (argc == 3 && load < ARRAY_SIZE(loads) && strcmp(argv[1], loads[load].name))
		load++;
	if (argc != 3 || load == ARRAY_SIZE(loads))
		errx(2, "usage: mask-load faults|signals|timers|naps|packets OPS");
	ops = parse_number(argv[2], 1, 100000000);

	signal(SIGALRM, ignore);
	storm.it_interval.tv_usec = loads[load].timer_us;
	storm.it_value = storm.it_interval;
	sender = socket(AF_INET, SOCK_DGRAM, 0);
	setsockopt(sender, SOL_SOCKET, SO_BROADCAST, &(int){ 1 }, sizeof(int));
	if (map_page(0) || pipe(ends) || setitimer(ITIMER_REAL, &storm, NULL))
		err(1, "cannot prepare %s", argv[1]);

	measure_open(&m);
	measure_begin(&m);
	for (long i = 0; i < ops; i++) {
		if (loads[load].op())
			err(1, "%s", argv[1]);
	}
	measure_end(&m);

	measure_print(&m, argv[1]);
	printf(" ops=%ld\n", ops);
	return 0;
}
