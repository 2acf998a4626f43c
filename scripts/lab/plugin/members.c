// SPDX-License-Identifier: GPL-2.0
/*
 * Each guest task's cgroup, and whether it is in that cgroup's domain, by the
 * documented rules. One write or move is under way at a time. Until it returns,
 * a task has the flags that it has both before and after, and either identity.
 */
#include "judge.h"

struct member {
	__u64 process;
	int cgroup;
	int named;		/* the cgroup that its next announcement is about */
	bool opted_out;

	/* Of its address space */
	__u64 space;
	int home;		/* differs from @cgroup in a vfork() child */
	enum { OUT, IN, EITHER } state;
	enum { STAYED, MOVED, MAYBE_MOVED } since_exec;
	bool quitting;

	/* An exec or a clone into a cgroup, whose result may depend on who wins a race */
	bool under_way;
	int origin;
	bool raced;		/* until that change, too, has returned */
	bool raced_move;
};

static struct member members[ANNOUNCED_TASKS];
static __u64 last_number;

static struct {
	__u64 process;		/* or 0 */
	int cgroup;
} move;

static struct member after_change(const struct member *before)
{
	struct member after = *before;
	__u64 domain;

	if (before->process == move.process) {
		if (move.cgroup != before->cgroup && before->since_exec != MOVED)
			after.since_exec = before->raced ? MAYBE_MOVED : MOVED;
		after.cgroup = move.cgroup;
		after.home = move.cgroup;
	}

	domain = cgroups_domain(AFTER, after.home);
	if (domain == cgroups_domain(BEFORE, before->home))
		return after;

	if (before->state == EITHER)
		after.state = before->raced || cgroups_write_creates(domain) ? EITHER : OUT;
	else if (cgroups_write_creates(domain) && after.since_exec != MOVED && !after.opted_out)
		after.state = after.since_exec == STAYED ? IN : EITHER;
	else
		after.state = OUT;
	return after;
}

static void end_change(void)
{
	for (struct member *member = members; member < members + ANNOUNCED_TASKS; member++) {
		*member = after_change(member);
		member->raced &= member->under_way;
	}
	cgroups_end_write();
	move.process = 0;
}

static bool domain_changes(int cgroup)
{
	return cgroups_domain(BEFORE, cgroup) != cgroups_domain(AFTER, cgroup);
}

static void note_races(void)
{
	for (struct member *member = members; member < members + ANNOUNCED_TASKS; member++) {
		if (!member->under_way)
			continue;
		member->raced_move |= member->process == move.process;
		member->raced |= member->raced_move ||
				 domain_changes(member->origin) || domain_changes(member->cgroup);
	}
}

static void set_out(struct member *member)
{
	member->under_way = true;
	member->origin = member->cgroup;
	member->raced = false;
	member->raced_move = false;
}

static void arrive(struct member *member, bool has_execed)
{
	if (has_execed) {
		member->space = ++last_number;
		member->home = member->cgroup;
		member->state = member->opted_out ? OUT : IN;
		/* A move that wins the race marks the old address space, and not this one. */
		member->since_exec = member->raced_move ? MAYBE_MOVED : STAYED;
		member->quitting = false;
	}
	if (member->raced && !member->opted_out)
		member->state = EITHER;
	member->under_way = false;
}

static void clone_into(struct member *child, const struct member *parent, int cgroup)
{
	/* The parent answers for the address space of a vfork() child. */
	if (child->space == parent->space || cgroup == parent->cgroup) {
		child->cgroup = cgroup;
		return;
	}

	set_out(child);
	child->cgroup = cgroup;
	child->home = cgroup;
	child->since_exec = MOVED;
	if (child->state == IN &&
	    cgroups_domain(BEFORE, cgroup) != cgroups_domain(BEFORE, parent->cgroup))
		child->state = OUT;
}

static void opt_out(const struct member *caller, bool has_returned, bool until_exec)
{
	for (struct member *member = members; member < members + ANNOUNCED_TASKS; member++) {
		if (member->space != caller->space)
			continue;
		member->quitting = !has_returned;
		if (!has_returned)
			continue;
		member->state = OUT;
		member->since_exec = MOVED;
		member->opted_out |= !until_exec && member->process == caller->process;
	}
}

/* False if the announcement makes no sense. */
bool members_update(enum announcement what, unsigned int task, unsigned int argument)
{
	struct member *member = &members[task], *other = &members[argument];

	if (member->under_way)
		arrive(member, what == HAS_EXECED);

	switch (what) {
	case IS_NEW:
		last_number++;
		*member = (struct member){
			.process = last_number, .space = last_number, .since_exec = MOVED
		};
		return true;
	case WILL_SHARE:
	case WILL_VFORK:
	case WILL_FORK:
		*other = *member;
		if (what != WILL_SHARE)
			other->process = ++last_number;
		if (what == WILL_FORK)
			other->space = ++last_number;
		return true;
	case WILL_QUIT_DOMAIN:
	case HAS_CHANGED:
		opt_out(member, what == HAS_CHANGED, argument);
		return true;
	case HAS_WORDS_ABOVE:
		cgroups_set_words_above(argument);
		return true;
	case NAMES_CGROUP:
		member->named = argument % ANNOUNCED_CGROUPS;
		return argument < ANNOUNCED_CGROUPS;
	case HAS_WRITTEN:
	case HAS_MOVED:
		end_change();
		return true;
	case HAS_REMOVED:
		cgroups_renew(member->named);
		return true;
	case WILL_EXEC:
		set_out(member);
		break;
	case WILL_CLONE_INTO:
		clone_into(other, member, member->named);
		break;
	case WILL_WRITE:
		cgroups_begin_write(member->named, argument);
		break;
	case WILL_MOVE:
		move.process = other->process;
		move.cgroup = member->named;
		break;
	default:
		return true;
	}

	note_races();
	return true;
}

struct standing members_standing(unsigned int task)
{
	const struct member *member = &members[task];

	return (struct standing){
		.space = member->space,
		.cgroup[BEFORE] = member->cgroup,
		.cgroup[AFTER] = member->process == move.process ? move.cgroup : member->cgroup,
		.named = member->named,
		.opted_out = member->opted_out,
	};
}

/* Whether the write or move under way gives @task a flag or another identity. */
bool members_will_change(unsigned int task)
{
	const struct member *before = &members[task];
	struct member after = after_change(before);

	return cgroups_flags(AFTER, after.cgroup) & ~cgroups_flags(BEFORE, before->cgroup) ||
	       (before->state == IN ? cgroups_domain(BEFORE, before->home) : 0) !=
	       (after.state == IN ? cgroups_domain(AFTER, after.home) : 0);
}

bool members_in_exec(unsigned int task)
{
	return members[task].under_way;
}

/* Adds what its cgroup gives to a run that tasks_describe() has filled in. */
void members_describe(struct run *run)
{
	const struct member *before = &members[run->task];
	struct member after = after_change(before);
	__u64 old = before->state == OUT ? 0 : cgroups_domain(BEFORE, before->home);
	__u64 new = after.state == OUT ? 0 : cgroups_domain(AFTER, after.home);
	bool may_be_out = !old || !new || before->state == EITHER || before->quitting;

	run->flags |= cgroups_flags(BEFORE, before->cgroup) & cgroups_flags(AFTER, after.cgroup);
	if (old || new)
		run->identity = (struct identity){
			{ old ?: new, new ?: old, may_be_out ? run->space : new }
		};
}
