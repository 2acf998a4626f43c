// SPDX-License-Identifier: GPL-2.0
/* Ways to hide something from ibpbctl, or to hold it up, that BusyBox does not offer. */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "lib/requests.h"

#define USAGE "usage: ibpbctl-hide threads | lock DESCRIPTOR | cgroups COMMAND..."

/* Each thread starts the next and ends, so there is always one, but never for long. */
static void *relay(void *unused)
{
	pthread_t next;

	if (pthread_create(&next, NULL, relay, NULL) || pthread_detach(next))
		errx(1, "cannot start a thread");
	return unused;
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "threads")) {
		relay(NULL);
		make_requests("enter");
		for (;;)
			pause();
	}

	if (argc == 3 && !strcmp(argv[1], "lock"))
		return !!flock(atoi(argv[2]), LOCK_EX);

	if (argc < 3 || strcmp(argv[1], "cgroups"))
		errx(2, USAGE);
	if (unshare(CLONE_NEWCGROUP))
		err(1, "unshare");
	execvp(argv[2], argv + 2);
	err(127, "%s", argv[2]);
}
