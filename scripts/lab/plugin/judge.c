// SPDX-License-Identifier: GPL-2.0
/*
 * judge=on: hold every announced run of user code to the promise.
 *
 *   ON_ENTER: all user code that ran on this CPU since the last barrier had
 *             the task's identity.
 *   ON_LEAVE: after the task, no other identity runs on this CPU before a
 *             barrier.
 *   On arm64: a task enters the kernel by a BHB loop, unless it is trusted.
 *
 * It knows nothing of the kernel's own bookkeeping, only which barrier
 * instructions ran where.
 */
#include <pthread.h>

#include "judge.h"

/* More identities than this are as foreign to a newcomer as these are. */
#define MAX_REMEMBERED	16
#define MAX_EXPLAINED	10

struct history {
	struct run runs[MAX_REMEMBERED];
	int count;
};

static struct cpu {
	struct history all;		/* since the last barrier */
	struct history confined;	/* those of them with ON_LEAVE */
	struct run last;
	bool used;			/* in this window */
	bool last_is_current;		/* no context switch has followed it */
} cpus[MAX_CPUS];

enum {
	EXPOSURES, ENTER_EXPOSURES, LEAVE_EXPOSURES, BAD_ANNOUNCEMENTS, JUDGED_RUNS,
	SHIELDED_SWITCHES, CONFINED_SWITCHES, FREE_SWITCHES, DOMAIN_SWITCHES,
	SIBLING_SWITCHES, REMOTE_CHANGES, REMOTE_SYNCS, REMOTE_WRITES, REMOTE_MOVES,
	AUTO_SWITCHES, AUTO_BARRIERS, UNSURE_RUNS, BHB_EXPOSURES, UNTRUSTED_ENTRIES,
	TRUSTED_ENTRIES, TRUSTED_LOOPS, NR_TALLIES
};

static const char * const keys[NR_TALLIES] = {
	"exposures", "enter_exposures", "leave_exposures", "bad_announcements", "judged_runs",
	"shielded_switches", "confined_switches", "free_switches", "domain_switches",
	"sibling_switches", "remote_changes", "remote_syncs", "remote_writes", "remote_moves",
	"auto_switches", "auto_barriers", "unsure_runs", "bhb_exposures", "untrusted_entries",
	"trusted_entries", "trusted_loops",
};

bool judging;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tally tallies[NR_TALLIES];

/* Only what differs whichever way a change is read counts as foreign. */
static bool foreign(struct identity a, struct identity b)
{
	for (int i = 0; i < CANDIDATES * CANDIDATES; i++) {
		__u64 candidate = a.may_be[i / CANDIDATES];

		if (candidate && candidate == b.may_be[i % CANDIDATES])
			return false;
	}
	return true;
}

static bool unsure(struct identity identity)
{
	for (int i = 1; i < CANDIDATES; i++) {
		if (identity.may_be[i] && identity.may_be[i] != identity.may_be[0])
			return true;
	}
	return false;
}

static const struct run *find_foreign(const struct history *history, const struct run *run)
{
	for (int i = 0; i < history->count; i++) {
		if (foreign(history->runs[i].identity, run->identity))
			return &history->runs[i];
	}
	return NULL;
}

static void remember(struct history *history, const struct run *run)
{
	for (int i = 0; i < history->count; i++) {
		if (!memcmp(&history->runs[i].identity, &run->identity, sizeof(run->identity)))
			return;
	}
	if (history->count < MAX_REMEMBERED)
		history->runs[history->count++] = *run;
}

static void forget(struct cpu *cpu)
{
	cpu->all.count = 0;
	cpu->confined.count = 0;
}

static void explain(const struct cpu *cpu, const struct run *run, const struct run *earlier)
{
	fprintf(stderr, "plugin: exposure on CPU %td: ", cpu - cpus);
	fprintf(stderr, "task %u (space %llu, identity %llu, flags %u) after ",
		run->task, run->space, run->identity.may_be[0], run->flags);
	fprintf(stderr, "task %u (space %llu, identity %llu, flags %u)\n",
		earlier->task, earlier->space, earlier->identity.may_be[0], earlier->flags);
}

/* Zero exposures mean something only if the hard cases came up. */
static void note_case(const struct cpu *cpu, const struct run *run)
{
	const struct run *last = &cpu->last;
	bool no_barrier = cpu->all.count;

	tallies[JUDGED_RUNS].now++;
	tallies[UNSURE_RUNS].now += unsure(run->identity);
	if (!last->space)
		return;

	if (foreign(last->identity, run->identity)) {
		tallies[SHIELDED_SWITCHES].now += !!(run->flags & ON_ENTER);
		tallies[CONFINED_SWITCHES].now += !!(last->flags & ON_LEAVE);
		tallies[FREE_SWITCHES].now += no_barrier;
	} else if (last->space != run->space) {
		tallies[DOMAIN_SWITCHES].now += no_barrier && run->flags;
		if (last->automatic && run->automatic && run->flags)
			tallies[no_barrier ? AUTO_SWITCHES : AUTO_BARRIERS].now++;
	} else if (last->task != run->task) {
		tallies[SIBLING_SWITCHES].now += last->flags != run->flags;
	}
}

static void judge_run(struct cpu *cpu, const struct run *run)
{
	const struct run *earlier = run->flags & ON_ENTER ? find_foreign(&cpu->all, run) : NULL;
	const struct run *confined = find_foreign(&cpu->confined, run);

	note_case(cpu, run);
	if (earlier || confined) {
		if (tallies[EXPOSURES].now++ < MAX_EXPLAINED)
			explain(cpu, run, earlier ?: confined);
		tallies[ENTER_EXPOSURES].now += !!earlier;
		tallies[LEAVE_EXPOSURES].now += !!confined;
		/* One missing barrier is one exposure. */
		forget(cpu);
	}
	remember(&cpu->all, run);
	if (run->flags & ON_LEAVE)
		remember(&cpu->confined, run);
	cpu->last = *run;
	cpu->used = true;
	cpu->last_is_current = true;
}

static bool sibling_elsewhere(const struct cpu *here, const struct run *run)
{
	for (const struct cpu *cpu = cpus; cpu < cpus + MAX_CPUS; cpu++) {
		if (cpu != here && cpu->last.space == run->space && cpu->last.task != run->task)
			return true;
	}
	return false;
}

static bool changes_task_elsewhere(const struct cpu *here)
{
	for (const struct cpu *cpu = cpus; cpu < cpus + MAX_CPUS; cpu++) {
		if (cpu != here && cpu->last.space &&
		    (members_will_change(cpu->last.task) || automatic_will_change(cpu->last.task)))
			return true;
	}
	return false;
}

static void describe(unsigned int task, struct run *run)
{
	tasks_describe(task, run);
	members_describe(run);
	automatic_describe(run);
}

void judge_announcement(unsigned int index, unsigned int value)
{
	enum announcement what = announcement_kind(value);
	unsigned int task = announcement_task(value);
	unsigned int argument = announcement_argument(value);
	struct cpu *cpu = &cpus[index];
	struct run run;

	pthread_mutex_lock(&lock);
	tallies[REMOTE_WRITES].now += what == HAS_WRITTEN && changes_task_elsewhere(cpu);
	tallies[REMOTE_MOVES].now += what == HAS_MOVED && changes_task_elsewhere(cpu);
	if (tasks_update(what, task, argument) && automatic_update(what, task, argument) &&
	    members_update(what, task, argument)) {
		describe(task, &run);
		tallies[REMOTE_CHANGES].now += what == HAS_CHANGED && sibling_elsewhere(cpu, &run);
		tallies[REMOTE_SYNCS].now += what == HAS_SYNCED && sibling_elsewhere(cpu, &run);
		judge_run(cpu, &run);
	} else {
		tallies[BAD_ANNOUNCEMENTS].now++;
	}
	pthread_mutex_unlock(&lock);
}

void judge_barrier(unsigned int index)
{
	pthread_mutex_lock(&lock);
	forget(&cpus[index]);
	pthread_mutex_unlock(&lock);
}

/* A write may have returned since the task's last announcement, so describe it afresh. */
static void judge_known_entry(const struct cpu *cpu, bool has_looped)
{
	bool trusted = false;
	struct run run;

	describe(cpu->last.task, &run);
	for (int i = 0; i < CANDIDATES; i++)
		trusted |= cgroups_trusts(run.identity.may_be[i]);

	if (!trusted) {
		tallies[UNTRUSTED_ENTRIES].now++;
		if (!has_looped && tallies[BHB_EXPOSURES].now++ < MAX_EXPLAINED)
			fprintf(stderr, "plugin: no BHB loop on CPU %td for task %u\n",
				cpu - cpus, run.task);
	} else if (!unsure(run.identity)) {
		tallies[TRUSTED_ENTRIES].now++;
		tallies[TRUSTED_LOOPS].now += has_looped;
	}
}

/* After a switch or an exec, nobody is known until the next announcement. */
void judge_entry(unsigned int index, bool has_looped)
{
	const struct cpu *cpu = &cpus[index];

	pthread_mutex_lock(&lock);
	if (cpu->last_is_current && !members_in_exec(cpu->last.task))
		judge_known_entry(cpu, has_looped);
	pthread_mutex_unlock(&lock);
}

void judge_switch(unsigned int index)
{
	cpus[index].last_is_current = false;
}

void judge_mark(void)
{
	pthread_mutex_lock(&lock);
	tallies_mark(tallies, NR_TALLIES);
	automatic_mark();
	for (int i = 0; i < MAX_CPUS; i++)
		cpus[i].used = false;
	pthread_mutex_unlock(&lock);
}

void judge_report(const char *scope, bool total)
{
	unsigned int used = 0;

	pthread_mutex_lock(&lock);
	tallies_report(scope, total, keys, tallies, NR_TALLIES);
	automatic_report(scope, total);
	for (int i = 0; i < MAX_CPUS; i++)
		used += total ? !!cpus[i].last.space : cpus[i].used;
	report(scope, "judged_cpus", used);
	pthread_mutex_unlock(&lock);
}
