// SPDX-License-Identifier: GPL-2.0
/*
 * Each guest task's identity and flags, as announced. They are kept here and
 * not in the guest, where a thread could be preempted between reading its
 * process's identity and announcing it.
 */
#include "judge.h"

struct task {
	__u64 space;		/* names the address space, and is its own identity */
	struct {
		__u64 old;
		__u64 new;	/* differs while a call changes it */
	} identity;
	unsigned int flags;
	unsigned int forced;	/* by another thread; this one cannot drop them */
	bool execs;		/* what its vfork() parent does next no longer reaches it */
};

static struct task tasks[ANNOUNCED_TASKS];

static __u64 fresh(void)
{
	static __u64 last;

	return ++last;
}

static __u64 domain_of(const struct task *task)
{
	return task->identity.old != task->space ? task->identity.old : 0;
}

static void new_space(struct task *task, __u64 domain)
{
	task->space = fresh();
	task->identity.old = domain ?: task->space;
	task->identity.new = task->identity.old;
}

static void update_space(enum announcement what, __u64 space, unsigned int argument)
{
	__u64 domain = fresh();

	for (struct task *task = tasks; task < tasks + ANNOUNCED_TASKS; task++) {
		if (task->space != space || task->execs)
			continue;
		if (what == WILL_FOUND_DOMAIN)
			task->identity.new = domain;
		else if (what == WILL_QUIT_DOMAIN)
			task->identity.new = space;
		else if (what == HAS_CHANGED)
			task->identity.old = task->identity.new;
		else
			task->forced |= argument;
	}
}

/* False if the announcement makes no sense. */
bool tasks_update(enum announcement what, unsigned int number, unsigned int argument)
{
	struct task *task = &tasks[number];

	if (what == IS_NEW) {
		*task = (struct task){ };
		new_space(task, 0);
	}
	if (!task->space)
		return false;

	switch (what) {
	case IS_NEW:
	case RUNS:
		return true;
	case HAS_FLAGS:
		task->flags = argument;
		return true;
	case WILL_SHARE:
	case WILL_VFORK:
		tasks[argument] = *task;
		return true;
	case WILL_FORK:
		tasks[argument] = *task;
		new_space(&tasks[argument], domain_of(task));
		return task->identity.old == task->identity.new;
	case WILL_EXEC:
		task->execs = true;
		return true;
	case HAS_EXECED:
		task->execs = false;
		new_space(task, argument ? domain_of(task) : 0);
		return true;
	case WILL_FOUND_DOMAIN:
	case WILL_QUIT_DOMAIN:
	case HAS_CHANGED:
	case HAS_SYNCED:
		update_space(what, task->space, argument);
		return true;
	default:
		return what <= HAS_REMOVED;
	}
}

void tasks_describe(unsigned int number, struct run *run)
{
	const struct task *task = &tasks[number];

	*run = (struct run){
		.task = number,
		.space = task->space,
		.identity = { { task->identity.old, task->identity.new } },
		.flags = task->flags | task->forced,
	};
}
