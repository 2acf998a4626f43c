// SPDX-License-Identifier: GPL-2.0
/*
 * Each guest task's automatic domain, by the documented rules: an exec starts one, forks
 * and plain execs keep it, and a task leaves with all that share its address space.
 */
#include "judge.h"

/* Keeps these identities apart from those of tasks.c and cgroups.c. */
#define FIRST_DOMAIN	2000000000000ULL

/* The first few are those of enum quit_cause. */
enum event {
	LEFT_REQUEST = NR_QUIT_CAUSES, LEFT_EXEC, LEFT_MOVE, LEFT_WRITE, LEFT_CLONE, LEFT_VFORK,
	LEFT_WITH_OTHER, WORD_STARTED, FORKED, EXEC_KEPT, EXEC_STARTED, EXEC_RENEWED,
	EXEC_MET_MOVE, EXEC_MET_WRITE, NR_EVENTS
};

static const char * const keys[NR_EVENTS] = {
	[QUIT_BY_CREDS]		= "auto_left_creds",
	[QUIT_BY_USER]		= "auto_left_user",
	[QUIT_BY_DUMPABILITY]	= "auto_left_dumpability",
	[QUIT_BY_LENIENT_FILTER] = "auto_left_lenient_filter",
	[QUIT_BY_FILTER]	= "auto_left_filter",
	[LEFT_REQUEST]		= "auto_left_request",
	[LEFT_EXEC]		= "auto_left_exec",
	[LEFT_MOVE]		= "auto_left_move",
	[LEFT_WRITE]		= "auto_left_write",
	[LEFT_CLONE]		= "auto_left_clone",
	[LEFT_VFORK]		= "auto_left_vfork",
	[LEFT_WITH_OTHER]	= "auto_left_with_other",
	[WORD_STARTED]		= "auto_word_started",
	[FORKED]		= "auto_forks",
	[EXEC_KEPT]		= "auto_kept_execs",
	[EXEC_STARTED]		= "auto_first_execs",
	[EXEC_RENEWED]		= "auto_renewing_execs",
	[EXEC_MET_MOVE]		= "auto_moved_execs",
	[EXEC_MET_WRITE]	= "auto_rewritten_execs",
};

static struct task {
	__u64 domain;		/* or 0 */
	__u64 next;		/* what an exec has started, if the change under way came first */
	bool may_be_alone;
	bool execs;
	enum exec_kind exec_kind;
	bool raced;		/* a write or a move has returned during its exec */
	bool evicts;		/* a vfork() child in another cgroup that has yet to run */
	unsigned int events;	/* counted when it next runs, and so is judged */
} tasks[ANNOUNCED_TASKS];

static struct tally tallies[NR_EVENTS];

static __u64 fresh(void)
{
	static __u64 last = FIRST_DOMAIN;

	return ++last;
}

static bool moves(struct standing standing)
{
	return standing.cgroup[BEFORE] != standing.cgroup[AFTER];
}

static bool under_word(struct standing standing, enum time when)
{
	return cgroups_automatic(when, standing.cgroup[when]);
}

/* Whether the write or move under way ends any automatic domain that the task is in. */
static bool disturbed(struct standing standing)
{
	return moves(standing) || under_word(standing, BEFORE) != under_word(standing, AFTER);
}

static bool is_member(const struct task *task)
{
	return task->domain && !task->may_be_alone;
}

static void note(struct task *task, unsigned int event, bool happened)
{
	task->events |= happened << event;
}

/* A task that execs has left the address space by the time that its parent resumes. */
static bool shares_space(unsigned int number, unsigned int caller)
{
	return members_standing(number).space == members_standing(caller).space &&
	       !tasks[number].execs;
}

static void begin_quit(unsigned int caller, unsigned int event)
{
	for (unsigned int i = 0; i < ANNOUNCED_TASKS; i++) {
		if (!shares_space(i, caller))
			continue;
		note(&tasks[i], i == caller ? event : LEFT_WITH_OTHER, is_member(&tasks[i]));
		tasks[i].may_be_alone = true;
	}
}

static void end_quit(unsigned int caller)
{
	for (unsigned int i = 0; i < ANNOUNCED_TASKS; i++) {
		if (shares_space(i, caller)) {
			tasks[i].domain = 0;
			tasks[i].next = 0;
		}
	}
}

static void end_change(struct task *task, struct standing standing)
{
	if (!disturbed(standing))
		return;

	if (task->execs)
		note(task, moves(standing) ? EXEC_MET_MOVE : EXEC_MET_WRITE, is_member(task));
	else
		note(task, moves(standing) ? LEFT_MOVE : LEFT_WRITE, is_member(task));
	note(task, WORD_STARTED, !moves(standing) && under_word(standing, AFTER));

	task->domain = task->next;
	task->next = 0;
	task->may_be_alone = true;
	task->raced = task->execs;
}

/*
 * If a race has left it open whether the task was still a member, the old domain also
 * stands for the one that this exec may have started.
 */
static void end_exec(struct task *task, struct standing standing)
{
	bool was_member = is_member(task);
	__u64 old = task->domain;

	if (task->exec_kind != EXEC_PLAIN) {
		task->domain = 0;
		task->next = 0;
	}
	if (task->exec_kind != EXEC_UNDUMPABLE && !standing.opted_out) {
		if (under_word(standing, BEFORE))
			task->domain = task->domain ?: fresh();
		if (under_word(standing, AFTER) && disturbed(standing))
			task->next = task->next ?: fresh();
	}
	task->may_be_alone = task->raced || disturbed(standing);
	task->execs = false;
	task->raced = false;

	note(task, LEFT_EXEC, was_member && !task->domain);
	note(task, EXEC_STARTED, !old && is_member(task));
	note(task, task->domain == old ? EXEC_KEPT : EXEC_RENEWED, was_member && is_member(task));
}

static void clone_into(unsigned int parent, unsigned int number)
{
	struct standing standing = members_standing(parent);
	struct task *child = &tasks[number];

	if (standing.named == standing.cgroup[BEFORE])
		return;

	/* The clone may yet fail, so the parent is surely out only once the child runs. */
	if (shares_space(number, parent)) {
		begin_quit(parent, LEFT_VFORK);
		child->evicts = true;
	} else {
		*child = (struct task){ .events = is_member(child) << LEFT_CLONE };
	}
}

/* Before members_update(), which ends the write or move. False if it makes no sense. */
bool automatic_update(enum announcement what, unsigned int number, unsigned int argument)
{
	struct task *task = &tasks[number];

	for (int i = 0; i < NR_EVENTS; i++)
		tallies[i].now += task->events >> i & 1;
	task->events = 0;

	if (task->evicts)
		end_quit(number);
	task->evicts = false;

	switch (what) {
	case IS_NEW:
		*task = (struct task){ };
		break;
	case WILL_SHARE:
	case WILL_VFORK:
	case WILL_FORK:
		tasks[argument] = *task;
		note(&tasks[argument], FORKED, what == WILL_FORK && is_member(task));
		break;
	case WILL_CLONE_INTO:
		clone_into(number, argument);
		break;
	case WILL_EXEC:
		task->execs = true;
		task->exec_kind = argument;
		return argument < NR_EXEC_KINDS;
	case HAS_EXECED:
		end_exec(task, members_standing(number));
		break;
	case WILL_QUIT_AUTOMATIC:
		if (argument >= NR_QUIT_CAUSES)
			return false;
		begin_quit(number, argument);
		break;
	case WILL_FOUND_DOMAIN:
	case WILL_QUIT_DOMAIN:
		begin_quit(number, LEFT_REQUEST);
		break;
	case HAS_QUIT_AUTOMATIC:
	case HAS_CHANGED:
		end_quit(number);
		break;
	case HAS_WRITTEN:
	case HAS_MOVED:
		for (unsigned int i = 0; i < ANNOUNCED_TASKS; i++)
			end_change(&tasks[i], members_standing(i));
		break;
	default:
		break;
	}
	return true;
}

/* Whether the write or move under way takes @number out of its domain. */
bool automatic_will_change(unsigned int number)
{
	return is_member(&tasks[number]) && disturbed(members_standing(number));
}

/* Adds its automatic domain to a run that members_describe() has filled in. */
void automatic_describe(struct run *run)
{
	const struct task *task = &tasks[run->task];

	run->automatic = is_member(task) && !automatic_will_change(run->task);
	if (run->automatic) {
		run->identity = (struct identity){ { task->domain } };
	} else {
		run->identity.may_be[CANDIDATES - 2] = task->domain;
		run->identity.may_be[CANDIDATES - 1] = task->next;
	}
}

void automatic_mark(void)
{
	tallies_mark(tallies, NR_EVENTS);
}

void automatic_report(const char *scope, bool total)
{
	tallies_report(scope, total, keys, tallies, NR_EVENTS);
}
