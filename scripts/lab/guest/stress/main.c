// SPDX-License-Identifier: GPL-2.0
/* A seeded stress for the plugin's exposure judge. See docs/contributing.md. */
#include <fcntl.h>

#include "stress.h"

#define USAGE \
	"usage: stress [-p|[-akt] -c DIR] [-s SEED] [-f FAMILIES] [-l LIVES] [-b FORKS] NAME MODE"

static bool set_online(int cpu, const char *state)
{
	char path[64];
	bool done;
	int fd;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	fd = open(path, O_WRONLY);
	if (fd < 0)
		return false;
	done = write(fd, state, 1) == 1;
	close(fd);
	return done;
}

static void replug_until_all_end(unsigned int seed)
{
	long cpus = sysconf(_SC_NPROCESSORS_CONF), next = 0;
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) >= 0) {
		int cpu;

		if (pid) {
			must(!status, "a family's exit");
			continue;
		}
		usleep(20000);
		/* Paced by the work done, so that a slow host does not mean more of it. */
		if (cpus < 2 || __atomic_load_n(count_of("processes"), __ATOMIC_RELAXED) < next)
			continue;
		cpu = 1 + rand_r(&seed) % (cpus - 1);
		if (set_online(cpu, "0")) {
			must(set_online(cpu, "1"), "bringing a CPU back");
			count("hotplugs");
		}
		next += 100 + next / 10;
	}
}

/* What the kernel was booted with: the stress does not take its word for it. */
static void set_mode(char *direction)
{
	const char *mode = strsep(&direction, ",");

	world->always = !strcmp(mode, "always");
	world->filters_ask = !strcmp(mode, "seccomp");
	if (!strcmp(mode, "domains") && !direction)
		world->words_above = ON_ENTER | ON_LEAVE | WORD_AUTO_DOMAINS;
	if (!direction)
		world->standard_flags = ON_ENTER | ON_LEAVE;
	else if (!strcmp(direction, "enter"))
		world->standard_flags = ON_ENTER;
	else if (!strcmp(direction, "leave"))
		world->standard_flags = ON_LEAVE;

	if (!world->standard_flags ||
	    !(world->always || world->filters_ask || world->words_above || !strcmp(mode, "cond")))
		errx(2, "unknown mode; valid: always, domains, {cond|seccomp}[,enter|,leave]");
}

/* Each family has a block of task numbers. The administrator takes the next. */
static void start(int block, long seed, long families, long lives, long bare_forks)
{
	struct actor actor = { block * FAMILY_TASKS, seed * MAX_FAMILIES + block };
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (pid)
		return;
	if (block == families)
		run_administrator(actor, families);
	run_family(actor, lives, bare_forks);
}

int main(int argc, char **argv)
{
	long seed = 1, families = 4, lives = 50, bare_forks = 0;
	const char *cgroup = NULL;
	bool standard_only = false, automatic = false, grants = false, guests = false;
	struct measurement m;
	int option;

	while ((option = getopt(argc, argv, "ac:kpts:f:l:b:E:")) != -1) {
		switch (option) {
		case 'a':
			automatic = true;
			break;
		case 'c':
			cgroup = optarg;
			break;
		case 'k':
			guests = true;
			break;
		case 't':
			grants = true;
			break;
		case 'p':
			standard_only = true;
			break;
		case 's':
			seed = parse_number(optarg, 0, 1000000);
			break;
		case 'f':
			families = parse_number(optarg, 1, MAX_FAMILIES);
			break;
		case 'l':
			lives = parse_number(optarg, 1, 1000000);
			break;
		case 'b':
			bare_forks = parse_number(optarg, 0, 1000000);
			break;
		case 'E':
			map_world();
			after_exec(parse_number(optarg, 0, ANNOUNCED_TASKS - 1));
			return 1;
		default:
			errx(2, USAGE);
		}
	}
	if (argc - optind != 2 || (cgroup ? standard_only : automatic || grants || guests))
		errx(2, USAGE);
	if (cgroup && families == MAX_FAMILIES)
		errx(2, "-c allows at most %d families", MAX_FAMILIES - 1);

	create_world();
	world->standard_only = standard_only;
	world->unaffected = !prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, 0UL, 0UL, 0UL);
	world->grants = grants;
	world->guests = guests;
	if (cgroup)
		world->load = automatic ? AUTOMATIC : NAMED;
	set_mode(argv[optind + 1]);
	if (cgroup && world->always)
		errx(2, "-c needs the mode domains, cond or seccomp");
	if (!cgroup && world->words_above)
		errx(2, "the mode domains needs -c");
	if (automatic)
		create_programs();
	if (cgroup)
		enter_cgroups(cgroup);

	measure_open(&m);
	measure_begin(&m);
	for (int i = 0; i < families + in_cgroups(); i++)
		start(i, seed, families, lives, bare_forks);
	replug_until_all_end(seed);
	measure_end(&m);
	if (cgroup)
		remove_cgroups();
	if (automatic)
		remove_programs();

	measure_print(&m, argv[optind]);
	print_counts();
	putchar('\n');
	return 0;
}
