// SPDX-License-Identifier: GPL-2.0
/*
 * kvm-barriers NAME REQUESTS: a VMM makes REQUESTS, as pingpong does, and
 * then takes these steps on one CPU, each in a window NAME_STEP:
 *
 * stranger	Another process runs.
 * load		The vCPU is loaded, but the guest does not run.
 * reload	The same again, with nobody in between.
 * guest	The guest runs, and exits to the VMM.
 * after	The vCPU is loaded once more.
 */
#include <err.h>

#ifdef __aarch64__
#include <errno.h>
#include <sys/wait.h>

#include "lib/measure.h"
#include "lib/requests.h"
#include "lib/vm.h"

static struct vm vm;
static int to_stranger[2], from_stranger[2];

/* Before the VMM's requests, which it would inherit. */
static void start_stranger(void)
{
	char byte;

	if (pipe(to_stranger) || pipe(from_stranger))
		err(1, "pipe");
	if (checked(fork(), "fork")) {
		close(from_stranger[1]);
		return;
	}
	close(to_stranger[1]);
	while (read(to_stranger[0], &byte, 1) == 1 && write(from_stranger[1], &byte, 1) == 1)
		;
	_exit(0);
}

static void run_stranger(void)
{
	char byte = 0;

	if (write(to_stranger[1], &byte, 1) != 1 || read(from_stranger[0], &byte, 1) != 1)
		errx(1, "the other process has gone");
}

static void load_vcpu(void)
{
	vm.vcpus[0].run->immediate_exit = 1;
	if (!ioctl(vm.vcpus[0].fd, KVM_RUN, 0) || errno != EINTR)
		errx(1, "KVM_RUN did not return at once");
}

static void run_guest(void)
{
	vm_run_idler(&vm);
}

static struct step {
	const char *name;
	void (*take)(void);
	struct measurement m;
} steps[] = {
	{ "stranger",	run_stranger },
	{ "load",	load_vcpu },
	{ "reload",	load_vcpu },
	{ "guest",	run_guest },
	{ "after",	load_vcpu },
};

int main(int argc, char **argv)
{
	/* A step that is preempted would load the vCPU a second time. */
	struct sched_param priority = { .sched_priority = 1 };
	char name[64];

	if (argc != 3)
		errx(2, "usage: kvm-barriers NAME REQUESTS");
	if (move_to_cpu(0) || sched_setscheduler(0, SCHED_FIFO, &priority))
		err(1, "cannot have CPU 0 to itself");

	start_stranger();
	make_requests(argv[2]);
	vm_create_idler(&vm);

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		measure_open(&steps[i].m);
		steps[i].take();
	}
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		measure_begin(&steps[i].m);
		steps[i].take();
		measure_end(&steps[i].m);
	}

	close(to_stranger[1]);
	wait(NULL);
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		snprintf(name, sizeof(name), "%s_%s", argv[1], steps[i].name);
		measure_print(&steps[i].m, name);
		putchar('\n');
	}
	return 0;
}
#else
int main(void)
{
	errx(2, "only for arm64");
}
#endif
