// SPDX-License-Identifier: GPL-2.0
/* Counts the barriers of one call, and shows the flags that it leaves. See docs/contributing.md. */
#include <pthread.h>
#include <stdbool.h>
#include <sys/wait.h>

#include "lib/measure.h"
#include "lib/requests.h"

#define USAGE "usage: count-request [-t] NAME BEFORE REQUESTS [COMMAND...]"

static bool sibling_runs;

/* Lets another process run on @cpu, and then keeps all others off it. */
static void take_cpu(int cpu)
{
	const struct sched_param lowest = { .sched_priority = 1 };
	pid_t pid;

	if (move_to_cpu(cpu) || sched_setscheduler(0, SCHED_FIFO, &lowest))
		err(1, "cannot have CPU %d to itself", cpu);
	pid = fork();
	if (!pid)
		_exit(0);
	if (pid < 0 || waitpid(pid, NULL, 0) < 0)
		err(1, "fork");
}

static void *sibling(void *unused)
{
	take_cpu(1);
	for (;;)
		__atomic_store_n(&sibling_runs, true, __ATOMIC_RELAXED);
	return NULL;
}

/* The IBPB: line, in the bits of PR_IBPB_GET. */
static int status_flags(void)
{
	FILE *status = fopen("/proc/thread-self/status", "re");
	char line[256];

	while (status && fgets(line, sizeof(line), status)) {
		if (!strncmp(line, "IBPB:", 5))
			return (strstr(line, "enter") ? PR_IBPB_ON_ENTER : 0) |
			       (strstr(line, "leave") ? PR_IBPB_ON_LEAVE : 0) |
			       (strstr(line, "domain") ? PR_IBPB_IN_DOMAIN : 0);
	}
	return -1;
}

int main(int argc, char **argv)
{
	bool threaded = argc > 1 && !strcmp(argv[1], "-t");
	struct measurement m;
	pthread_t thread;

	if (argc < 4 + threaded)
		errx(2, USAGE);
	argv += threaded;

	measure_open(&m);
	make_requests(argv[2]);
	take_cpu(0);
	if (threaded && pthread_create(&thread, NULL, sibling, NULL))
		errx(1, "cannot start a thread");
	while (threaded && !__atomic_load_n(&sibling_runs, __ATOMIC_RELAXED))
		usleep(1000);

	measure_begin(&m);
	make_requests(argv[3]);
	measure_end(&m);
	measure_print(&m, argv[1]);
	printf(" get=%d status=%d\n", ibpb(PR_IBPB_GET, 0), status_flags());
	fflush(stdout);
	if (!argv[4])
		return 0;
	execvp(argv[4], argv + 4);
	err(127, "%s", argv[4]);
}
