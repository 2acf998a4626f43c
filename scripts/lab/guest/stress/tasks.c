// SPDX-License-Identifier: GPL-2.0
/* A task's life: the steps that it draws, and those that create, move and replace tasks. */
#include <pthread.h>
#include <stdalign.h>
#include <sys/socket.h>

#include "../../../../selftests/ibpb/clone_into.h"
#include "stress.h"

#define THREAD_STACK	(128 * 1024)
#define PIPELINE_TURNS	6
#define VFORK_FLAGS	(CLONE_VM | CLONE_VFORK)

static void live(struct actor *actor, unsigned int nr_steps);

static void step_work(struct actor *actor)
{
	for (unsigned int i = draw(actor, 100); i; i--)
		announce(RUNS, actor->task, 0);
}

static void step_yield(struct actor *actor)
{
	sched_yield();
}

static void step_sleep(struct actor *actor)
{
	usleep(draw(actor, 1000));
}

static void step_migrate(struct actor *actor)
{
	int from = sched_getcpu(), to = draw(actor, sysconf(_SC_NPROCESSORS_CONF));

	/* Fails while that CPU is offline. */
	if (!move_to_cpu(to) && to != from)
		count("migrations");
}

static struct actor offspring(struct actor *parent, unsigned int task)
{
	struct actor child = *parent;

	child.task = task;
	child.random = rand_r(&parent->random);
	return child;
}

static void *thread_main(void *data)
{
	struct actor *actor = data;

	announce(RUNS, actor->task, 0);
	step_migrate(actor);
	live(actor, -1);
	return NULL;
}

static void step_thread(struct actor *actor)
{
	static struct actor threads[PROCESS_TASKS];
	unsigned int first = actor->task - actor->task % PROCESS_TASKS;
	pthread_attr_t attributes;
	struct actor *new;
	pthread_t thread;

	if (self.nr_threads == PROCESS_TASKS - 1)
		return;
	self.nr_threads++;
	new = &threads[self.nr_threads];
	*new = offspring(actor, first + self.nr_threads);

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK);
	announce(WILL_SHARE, actor->task, new->task);
	must(!pthread_create(&thread, &attributes, thread_main, new), "pthread_create");
	count("threads");
}

static void reap(struct actor *actor, int options)
{
	int status = 0;

	if (!self.child || !waitpid(self.child, &status, options))
		return;
	announce(RUNS, actor->task, 0);
	must(!status, "a child's exit");
	self.child = 0;
}

/* The number for a child process, or 0 if there is no room for one. */
static unsigned int child_task(struct actor *actor)
{
	unsigned int task = (actor->task / PROCESS_TASKS + 1) * PROCESS_TASKS;

	reap(actor, WNOHANG);
	return self.child || task % FAMILY_TASKS == 0 ? 0 : task;
}

static void become_only_thread(struct process *process)
{
	process->busy = false;
	process->diverged = false;
	process->nr_threads = 0;
	process->child = 0;
}

static void live_forked(struct actor *child, unsigned int steps)
{
	announce(RUNS, child->task, 0);
	become_only_thread(&self);
	set_movable(child->task, getpid());
	count("processes");
	live(child, steps);
}

/* Returns twice. In the child, self.child is 0. */
static void fork_as(const struct actor *actor, const struct actor *child)
{
	hold_seat(actor);
	announce(WILL_FORK, actor->task, child->task);
	self.child = fork();
	if (self.child < 0)
		err(1, "fork");
	if (self.child)
		release_seat(actor->task);
}

static void fork_child(struct actor *actor, unsigned int steps)
{
	struct actor child = offspring(actor, child_task(actor));

	if (!child.task)
		return;
	fork_as(actor, &child);
	if (!self.child)
		live_forked(&child, steps);
}

static void step_fork(struct actor *actor)
{
	fork_child(actor, draw(actor, 2) ? draw(actor, LIFE_STEPS) : 0);
}

static void pass_turn(const struct actor *actor, int socket)
{
	char byte = 0;

	must(write(socket, &byte, 1) == 1 && read(socket, &byte, 1) == 1, "passing a turn");
	announce(RUNS, actor->task, 0);
}

/* Two processes take turns on one CPU, as in a pipeline. A domain saves these barriers. */
static void step_pipeline(struct actor *actor)
{
	struct actor child = offspring(actor, child_task(actor));
	int sockets[2];

	if (!child.task)
		return;
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets))
		err(1, "socketpair");
	move_to_cpu(sched_getcpu());

	fork_as(actor, &child);
	for (int i = 0; i < PIPELINE_TURNS; i++)
		pass_turn(self.child ? actor : &child, sockets[!self.child]);
	if (!self.child)
		_exit(0);
	close(sockets[0]);
	close(sockets[1]);
}

static void exec_self(struct actor *actor, unsigned int nr_threads)
{
	enum exec_kind kind;
	const char *program = draw_program(actor, &kind);
	char task[8];

	world->over_exec[actor->task].actor = *actor;
	world->over_exec[actor->task].process = self;
	world->over_exec[actor->task].process.nr_threads = nr_threads;
	snprintf(task, sizeof(task), "%u", actor->task);
	announce(WILL_EXEC, actor->task, kind);
	execl(program, "stress", "-E", task, NULL);
	must(false, "exec");
	_exit(1);
}

void after_exec(unsigned int task)
{
	struct actor actor = world->over_exec[task].actor;

	self = world->over_exec[task].process;
	announce(HAS_EXECED, task, self.keeps_domain);
	/* Any thread may exec; the survivor takes the first thread's number. */
	actor.task = task - task % PROCESS_TASKS;
	announce(WILL_SHARE, task, actor.task);
	set_movable(actor.task, getpid());

	if (self.keeps_domain)
		count("kept_execs");
	else if (self.in_domain && self.nr_threads)
		count("left_exec");
	count("execs");
	self.in_domain = self.keeps_domain;
	self.launched = self.keeps_domain;
	become_only_thread(&self);
	live(&actor, draw(&actor, LIFE_STEPS));
}

static void step_exec(struct actor *actor)
{
	reap(actor, 0);
	exec_self(actor, self.nr_threads);
}

/* This takes the parent out of its cgroup's domain too, while its other threads run. */
static void ask_after_vfork(struct actor *child)
{
	if (in_cgroups())
		announce(WILL_QUIT_DOMAIN, child->task, 0);
	must(!request_barriers(PR_SPEC_DISABLE), "asking after vfork");
	if (in_cgroups())
		announce(HAS_CHANGED, child->task, 0);
	child->revocable = world->standard_flags;
	announce_flags(child);
}

static void *vfork_child(void *data)
{
	static const unsigned int ask_odds[NR_LOADS] = { 2, 6, 20 };
	struct actor *child = data;

	announce(RUNS, child->task, 0);
	count("vforks");
	if (!self.launched && draw(child, ask_odds[world->load]) == 1)
		ask_after_vfork(child);
	if (world->load == AUTOMATIC && !draw(child, 4))
		step_quit_automatic(child);
	if (draw(child, world->load == AUTOMATIC ? 4 : 2))
		exec_self(child, 0);
	_exit(0);
}

static void step_vfork(struct actor *actor)
{
	struct actor child = offspring(actor, child_task(actor));
	pid_t pid;

	if (!child.task)
		return;
	hold_seat(actor);
	announce(WILL_VFORK, actor->task, child.task);
	pid = vfork();
	if (!pid)
		vfork_child(&child);
	if (pid < 0)
		err(1, "vfork");
	self.child = pid;
	release_seat(actor->task);
}

static void *spawned_child(void *data)
{
	struct actor *child = data;

	announce(RUNS, child->task, 0);
	exec_self(child, 0);
	return NULL;
}

/* The parent resumes, and moves its child, while that is still in the midst of its exec. */
static void step_spawn_and_move(struct actor *actor)
{
	struct actor child = offspring(actor, child_task(actor));

	if (!child.task || !try_hold_seat(child.task))
		return;
	hold_seat(actor);
	if (try_begin_change()) {
		announce(WILL_VFORK, actor->task, child.task);
		self.child = clone_into(-1, VFORK_FLAGS, spawned_child, &child);
		if (self.child < 0)
			errx(1, "clone3 has failed");
		move_task(actor, child.task, self.child, draw(actor, ANNOUNCED_CGROUPS));
		end_change();
		count("spawn_moves");
	}
	release_seat(actor->task);
	release_seat(child.task);
}

static int sharing_child(void *child)
{
	vfork_child(child);
	return 0;
}

/* CLONE_VM alone. The child borrows this thread's errno, so the thread waits for it. */
static void step_share(struct actor *actor)
{
	static alignas(16) char stack[THREAD_STACK];
	struct actor child = offspring(actor, child_task(actor));

	if (!child.task)
		return;
	hold_seat(actor);
	announce(WILL_VFORK, actor->task, child.task);
	self.child = clone(sharing_child, stack + sizeof(stack), CLONE_VM | SIGCHLD, &child);
	if (self.child < 0)
		err(1, "clone");
	reap(actor, 0);
	release_seat(actor->task);
	count("sharers");
}

static void *cloned_child(void *child)
{
	live_forked(child, draw(child, LIFE_STEPS));
	return NULL;
}

static void clone_child(struct actor *actor, bool vfork)
{
	struct actor child = offspring(actor, child_task(actor));
	int cgroup = draw(actor, ANNOUNCED_CGROUPS);
	int directory = child.task ? open_cgroup(cgroup) : -1;
	long pid;

	if (directory < 0)
		return;
	hold_seat(actor);
	announce(vfork ? WILL_VFORK : WILL_FORK, actor->task, child.task);
	announce(NAMES_CGROUP, actor->task, cgroup);
	announce(WILL_CLONE_INTO, actor->task, child.task);
	pid = clone_into(directory, vfork ? VFORK_FLAGS : 0, vfork ? vfork_child : cloned_child,
			 &child);
	release_seat(actor->task);
	close(directory);

	if (pid > 0) {
		self.child = pid;
		count(vfork ? "vforks_into" : "clones_into");
		return;
	}
	/* The administrator is replacing that cgroup. */
	errno = -pid;
	must(errno == ENOENT || errno == ENODEV || errno == EACCES, "clone3");
}

static void step_clone_into(struct actor *actor)
{
	clone_child(actor, false);
}

static void step_vfork_into(struct actor *actor)
{
	clone_child(actor, true);
}

/* Any request ends the membership of cgroup domains for good, so with cgroups they are rare. */
static const struct step {
	unsigned int weight[NR_LOADS];
	void (*take)(struct actor *actor);
	bool locked;			/* concerns the whole process */
} steps[] = {
	{ { 100, 350, 200 },	step_work },
	{ { 100, 200, 200 },	step_yield },
	{ { 40, 80, 80 },	step_sleep },
	{ { 20, 40, 30 },	step_migrate },
	{ { 16, 2, 1 },		step_ask },
	{ { 40, 10, 4 },	step_unask },
	{ { 4, 1, 1 },		step_add },
	{ { 20, 10, 10 },	step_check,		true },
	{ { 24, 80, 40 },	step_thread,		true },
	{ { 10, 25, 40 },	step_fork,		true },
	{ { 3, 6, 10 },		step_vfork,		true },
	{ { 2, 8, 16 },		step_exec,		true },
	{ { 10, 0, 0 },		step_found,		true },
	{ { 2, 2, 1 },		step_quit,		true },
	{ { 6, 0, 0 },		step_drop_privilege,	true },
	{ { 2, 1, 1 },		step_force,		true },
	{ { 2, 1, 1 },		step_filter,		true },
	{ { 4, 0, 0 },		step_lenient_sync,	true },
	{ { 3, 1, 1 },		step_sync,		true },
	{ { 0, 150, 60 },	step_await_change },
	{ { 0, 8, 24 },		step_quit_automatic,	true },
	{ { 0, 8, 8 },		step_clone_into,	true },
	{ { 0, 6, 8 },		step_vfork_into,	true },
	{ { 0, 0, 10 },		step_spawn_and_move,	true },
	{ { 0, 0, 6 },		step_share,		true },
	{ { 0, 0, 50 },		step_pipeline,		true },
	{ }
};

static void take_step(struct actor *actor)
{
	const struct step *step;
	unsigned int lot = 0;

	for (step = steps; step->take; step++)
		lot += step->weight[world->load];
	lot = draw(actor, lot);
	for (step = steps; lot >= step->weight[world->load]; step++)
		lot -= step->weight[world->load];

	if (step->locked && !try_lock())
		return;
	/* A row of its own would weigh on the loads that have no guests. */
	if (world->guests && step->take == step_check)
		step_run_guest(actor);
	step->take(actor);
	announce(RUNS, actor->task, 0);
	if (step->locked)
		unlock();
}

/* Ends the whole process, in the midst of whatever its other threads are doing. */
static void live(struct actor *actor, unsigned int nr_steps)
{
	/* A domain can only be founded before the first thread. */
	if (nr_steps && !in_cgroups() && try_lock()) {
		if (!self.in_domain && draw(actor, 3))
			step_found(actor);
		unlock();
	}
	while (nr_steps--)
		take_step(actor);
	while (!try_lock()) {
		step_sleep(actor);
		announce(RUNS, actor->task, 0);
	}
	reap(actor, 0);
	hold_seat(actor);
	set_movable(actor->task, 0);
	release_seat(actor->task);
	_exit(0);
}

/* Flags are inherited for good, so a founder without any starts each life afresh. */
void run_family(struct actor founder, long lives, long bare_forks)
{
	/* Root can read any program. */
	if (world->load == AUTOMATIC && founder.task / FAMILY_TASKS % 2)
		must(!set_user(NOBODY), "setuid");
	announce_new(&founder);
	announce_flags(&founder);
	while (lives--) {
		if (in_cgroups())
			clone_child(&founder, draw(&founder, 6));
		else
			fork_child(&founder, LIFE_STEPS);
		reap(&founder, 0);
		for (long i = 0; i < bare_forks; i++) {
			fork_child(&founder, 0);
			reap(&founder, 0);
		}
	}
	__atomic_add_fetch(&world->families_done, 1, __ATOMIC_RELAXED);
	_exit(0);
}
