// SPDX-License-Identifier: GPL-2.0
/* Two tasks on one CPU pass a byte to and fro. See docs/contributing.md. */
#include <pthread.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "lib/measure.h"
#include "lib/requests.h"

#define USAGE "usage: pingpong [-t|-s|-e] [-n ROUNDS] [-c CPU] [-p REQUESTS] NAME [FIRST [SECOND]]"
#define WARM_UP 20

/* Fixed numbers, so that the second side finds them after an exec. */
enum { PING_IN = 100, PING_OUT, PONG_IN, PONG_OUT };

enum { PLAY = 'p', TELL_SWITCHES = 's', STOP = 'q' };

static bool threads, sleeper, execs;
static const char *second_requests = "none";

static long own_switches(void)
{
	struct rusage usage;

	if (getrusage(RUSAGE_THREAD, &usage))
		err(1, "getrusage");
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

static void put(int fd, const void *data, ssize_t size)
{
	if (write(fd, data, size) != size)
		err(1, "cannot reach the other side");
}

static void get(int fd, void *data, ssize_t size)
{
	if (read(fd, data, size) != size)
		errx(1, "the other side has gone");
}

static void *second_side(void *unused)
{
	long switches;
	char order;

	for (;;) {
		get(PING_IN, &order, 1);
		if (order == STOP)
			return NULL;
		if (order == PLAY) {
			put(PONG_OUT, &order, 1);
			continue;
		}
		switches = own_switches();
		put(PONG_OUT, &switches, sizeof(switches));
	}
}

static void *second_thread(void *unused)
{
	make_requests(second_requests);
	return second_side(NULL);
}

static void make_pipe(int in, int out)
{
	int ends[2];

	if (pipe(ends) || dup2(ends[0], in) < 0 || dup2(ends[1], out) < 0)
		err(1, "pipe");
	close(ends[0]);
	close(ends[1]);
}

static void start_second_side(void)
{
	pthread_t thread;
	pid_t pid;

	make_pipe(PING_IN, PING_OUT);
	make_pipe(PONG_IN, PONG_OUT);
	if (threads) {
		if (pthread_create(&thread, NULL, second_thread, NULL))
			errx(1, "cannot start a thread");
		return;
	}
	pid = fork();
	if (pid < 0)
		err(1, "fork");
	close(pid ? PONG_OUT : PING_OUT);
	if (pid)
		return;

	make_requests(second_requests);
	if (execs) {
		execl("/proc/self/exe", "pingpong", "-E", NULL);
		err(1, "exec");
	}
	second_side(NULL);
	exit(0);
}

static long both_switches(void)
{
	char order = TELL_SWITCHES;
	long second;

	put(PING_OUT, &order, 1);
	get(PONG_IN, &second, sizeof(second));
	return second + own_switches();
}

static int runnable_tasks(void)
{
	FILE *file = fopen("/proc/loadavg", "r");
	int count;

	if (!file || fscanf(file, "%*s %*s %*s %d", &count) != 1)
		errx(1, "cannot read /proc/loadavg");
	fclose(file);
	return count;
}

/* The shell that started us would run in the window. A load in the background never sleeps. */
static void let_others_fall_asleep(void)
{
	int tries = 200;

	do {
		usleep(10000);
	} while (runnable_tasks() > 1 && --tries);
}

static void play(long rounds)
{
	char order = PLAY;

	while (rounds--) {
		if (sleeper) {
			/* On a slow host, a shorter nap is over before the task has slept. */
			usleep(1000);
			continue;
		}
		put(PING_OUT, &order, 1);
		get(PONG_IN, &order, 1);
	}
}

int main(int argc, char **argv)
{
	const char *parent_requests = "none";
	long rounds = 1000, cpu = 0, switches;
	struct measurement m;
	char stop = STOP;
	int option;

	while ((option = getopt(argc, argv, "tseEn:c:p:")) != -1) {
		switch (option) {
		case 't':
			threads = true;
			break;
		case 's':
			sleeper = true;
			break;
		case 'e':
			execs = true;
			break;
		case 'E':
			second_side(NULL);
			return 0;
		case 'n':
			rounds = parse_number(optarg, 1, 100000000);
			break;
		case 'c':
			cpu = parse_number(optarg, 0, CPU_SETSIZE - 1);
			break;
		case 'p':
			parent_requests = optarg;
			break;
		default:
			errx(2, USAGE);
		}
	}
	argc -= optind;
	argv += optind;
	if (argc < 1 || argc > 3 || threads + sleeper + execs > 1)
		errx(2, USAGE);
	if (argc > 2)
		second_requests = argv[2];
	if (move_to_cpu(cpu))
		err(1, "cannot move to CPU %ld", cpu);

	measure_open(&m);
	make_requests(parent_requests);
	start_second_side();
	make_requests(argc > 1 ? argv[1] : "none");
	let_others_fall_asleep();
	play(WARM_UP);

	switches = both_switches();
	if (sleeper)
		let_others_fall_asleep();
	measure_begin(&m);
	play(rounds);
	measure_end(&m);
	/* Kernel threads and idle come and go unseen by the policy: count our own. */
	m.switches = both_switches() - switches;

	put(PING_OUT, &stop, 1);
	wait(NULL);
	measure_print(&m, argv[0]);
	printf(" ops=%ld\n", sleeper ? rounds : 2 * rounds);
	return 0;
}
