// SPDX-License-Identifier: GPL-2.0
/* The stress's cgroups, and the administrator who changes them under the running tasks. */
#include <fcntl.h>
#include <sys/stat.h>

#include "stress.h"

#define FIRST_LEAF	(ANNOUNCED_CGROUPS / 2)
#define MAX_POLLS	50000

/* The tree of parent_cgroup(), relative to CGROUPS_FD. */
static const char * const paths[ANNOUNCED_CGROUPS] = {
	"stress", "stress/1", "stress/2", "stress/1/3", "stress/1/4", "stress/2/5", "stress/2/6",
};

static bool write_file(const char *cgroup, const char *file, const char *text)
{
	char path[64];
	bool done;
	int fd;

	snprintf(path, sizeof(path), "%s/%s", cgroup, file);
	fd = openat(CGROUPS_FD, path, O_WRONLY);
	done = write(fd, text, strlen(text)) > 0;
	close(fd);
	return done;
}

/* Tasks that have dropped root clone into it too. */
static void make_cgroup(int cgroup)
{
	char procs[64];

	snprintf(procs, sizeof(procs), "%s/cgroup.procs", paths[cgroup]);
	if (mkdirat(CGROUPS_FD, paths[cgroup], 0755) || fchmodat(CGROUPS_FD, procs, 0666, 0))
		err(1, "cannot make the cgroup %s", paths[cgroup]);
}

void enter_cgroups(const char *directory)
{
	if (dup2(open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC), CGROUPS_FD) < 0)
		errx(1, "cannot open the directory %s", directory);
	for (int i = 0; i < ANNOUNCED_CGROUPS; i++)
		make_cgroup(i);
	if (!write_file(paths[0], "cgroup.procs", "0"))
		err(1, "cannot enter the cgroup %s", paths[0]);
}

void remove_cgroups(void)
{
	must(write_file(".", "cgroup.procs", "0"), "leaving the cgroups");
	for (int i = ANNOUNCED_CGROUPS - 1; i >= 0; i--)
		must(!unlinkat(CGROUPS_FD, paths[i], AT_REMOVEDIR), "removing a cgroup");
}

/* Returns -1 while the administrator has it removed. */
int open_cgroup(int cgroup)
{
	return openat(CGROUPS_FD, paths[cgroup], O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static struct seat *seat_of(unsigned int task)
{
	return &world->seats[task / PROCESS_TASKS];
}

bool try_hold_seat(unsigned int task)
{
	return !__atomic_test_and_set(&seat_of(task)->held, __ATOMIC_ACQUIRE);
}

void hold_seat(const struct actor *actor)
{
	while (!try_hold_seat(actor->task)) {
		usleep(200);
		announce(RUNS, actor->task, 0);
	}
}

void release_seat(unsigned int task)
{
	__atomic_clear(&seat_of(task)->held, __ATOMIC_RELEASE);
}

void set_movable(unsigned int task, pid_t pid)
{
	__atomic_store_n(&seat_of(task)->pid, pid, __ATOMIC_RELEASE);
}

/* The judge follows one change at a time. */
bool try_begin_change(void)
{
	return !__atomic_test_and_set(&world->changing, __ATOMIC_ACQUIRE);
}

void end_change(void)
{
	__atomic_clear(&world->changing, __ATOMIC_RELEASE);
}

static void write_words(struct actor *admin, int cgroup)
{
	static const char * const names[] = {
		"enter", "leave", "domain", "child-domains", "no-domain", "auto-domains", "stibp",
		"trusted"
	};
	static const unsigned int flags[] = { 0, 0, 0, ON_ENTER, ON_LEAVE, ON_ENTER | ON_LEAVE };
	static const unsigned int domains[] = {
		0, 0, 0, WORD_DOMAIN, WORD_DOMAIN, WORD_DOMAIN, WORD_CHILD_DOMAINS,
		WORD_DOMAIN | WORD_CHILD_DOMAINS, WORD_NO_DOMAIN,
	};
	static const unsigned int automatic[] = {
		WORD_AUTO_DOMAINS, WORD_AUTO_DOMAINS, WORD_AUTO_DOMAINS,
		WORD_AUTO_DOMAINS | WORD_CHILD_DOMAINS, 0,
	};
	unsigned int words = flags[draw(admin, ARRAY_SIZE(flags))];
	char text[64] = "";

	if (world->grants && draw(admin, 2))
		words |= WORD_DOMAIN | WORD_TRUSTED;
	else if (world->load == AUTOMATIC && draw(admin, 3))
		words |= automatic[draw(admin, ARRAY_SIZE(automatic))];
	else
		words |= domains[draw(admin, ARRAY_SIZE(domains))];
	for (size_t bit = 0; bit < ARRAY_SIZE(names); bit++) {
		if (words & 1 << bit)
			strcat(strcat(text, names[bit]), " ");
	}

	announce(WILL_WRITE, admin->task, words);
	must(write_file(paths[cgroup], "cgroup.ibpb", words ? text : "none"), "a write");
	announce(HAS_WRITTEN, admin->task, 0);
	count("writes");
	__atomic_add_fetch(&world->changes, 1, __ATOMIC_RELAXED);
}

/* Within a change, and with the seat of @task held. */
void move_task(const struct actor *mover, unsigned int task, pid_t pid, int cgroup)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", pid);
	announce(NAMES_CGROUP, mover->task, cgroup);
	announce(WILL_MOVE, mover->task, task);
	must(write_file(paths[cgroup], "cgroup.procs", text), "a move");
	announce(HAS_MOVED, mover->task, 0);
	count("moves");
	__atomic_add_fetch(&world->changes, 1, __ATOMIC_RELAXED);
}

static void move_process(struct actor *admin, int cgroup, long families)
{
	/* Founders stay, and the last generation is rare. */
	unsigned int family = draw(admin, families), generation = 1 + draw(admin, 3) / 2;
	unsigned int task = family * FAMILY_TASKS + generation * PROCESS_TASKS;
	pid_t pid;

	if (!try_hold_seat(task))
		return;

	pid = __atomic_load_n(&seat_of(task)->pid, __ATOMIC_ACQUIRE);
	if (pid)
		move_task(admin, task, pid, cgroup);
	release_seat(task);
}

static void remove_leaf(struct actor *admin, int cgroup)
{
	if (unlinkat(CGROUPS_FD, paths[cgroup], AT_REMOVEDIR)) {
		must(errno == EBUSY, "removing a cgroup");
		return;
	}
	announce(HAS_REMOVED, admin->task, 0);
	make_cgroup(cgroup);
	count("removals");
}

static long changes(void)
{
	return __atomic_load_n(&world->changes, __ATOMIC_RELAXED);
}

/* A missing decision shows only in a task that stays on its CPU while the change is made. */
void step_await_change(struct actor *actor)
{
	long before = changes();

	for (int i = 0; i < MAX_POLLS && changes() == before; i++)
		;
}

static void make_change(struct actor *admin, long families)
{
	int cgroup = draw(admin, ANNOUNCED_CGROUPS), lot = draw(admin, 8);

	announce(NAMES_CGROUP, admin->task, cgroup);
	if (lot < 2)
		write_words(admin, cgroup);
	else if (lot < 7)
		move_process(admin, cgroup, families);
	else if (cgroup >= FIRST_LEAF)
		remove_leaf(admin, cgroup);
}

void run_administrator(struct actor admin, long families)
{
	const struct sched_param lowest = { .sched_priority = 1 };

	must(!sched_setscheduler(0, SCHED_FIFO, &lowest), "SCHED_FIFO");
	announce_new(&admin);
	while (__atomic_load_n(&world->families_done, __ATOMIC_RELAXED) < families) {
		if (try_begin_change()) {
			make_change(&admin, families);
			end_change();
		}

		/* A write or a move holds up all forks, and cuts automatic domains short. */
		usleep(draw(&admin, world->load == AUTOMATIC ? 20000 : 2000));
	}
	_exit(0);
}
