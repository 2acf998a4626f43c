// SPDX-License-Identifier: GPL-2.0
/* Steps of the stress that change flags or identities. */
#include "stress.h"

#ifdef __aarch64__
#include "../lib/vm.h"
#endif

/* An unaffected CPU refuses the request, but the process still quits its domain. */
int request_barriers(unsigned long control)
{
	return set_speculation(control) && !(world->unaffected && errno == EPERM);
}

/* Make a call that ends the membership of a domain. True if threads saw it end. */
static bool quit_by(struct actor *actor, int (*call)(unsigned long), unsigned long argument)
{
	bool threaded_member = self.in_domain && self.nr_threads;

	announce(WILL_QUIT_DOMAIN, actor->task, 0);
	must(!call(argument), "quitting a domain");
	announce(HAS_CHANGED, actor->task, 0);
	self.in_domain = false;
	self.keeps_domain = false;
	__atomic_store_n(&self.launched, false, __ATOMIC_RELEASE);
	return threaded_member;
}

/* Threads ask without the lock, unless that also ends a launcher's or a cgroup's domain. */
static bool ask_by(struct actor *actor, int (*call)(unsigned long), unsigned long argument)
{
	if (!in_cgroups() && !__atomic_load_n(&self.launched, __ATOMIC_ACQUIRE)) {
		must(!call(argument), "asking");
		return true;
	}
	if (!try_lock())
		return false;
	if (quit_by(actor, call, argument))
		count("left_ask");
	unlock();
	return true;
}

void step_ask(struct actor *actor)
{
	if (!ask_by(actor, request_barriers, PR_SPEC_DISABLE))
		return;
	actor->revocable = world->standard_flags;
	announce_flags(actor);
	count("asks");
}

void step_unask(struct actor *actor)
{
	bool had_asked = actor->revocable;

	actor->revocable = 0;
	announce_flags(actor);
	if (set_speculation(PR_SPEC_ENABLE))
		must(errno == EPERM, "PR_SPEC_ENABLE");
	else if (had_asked)
		count("unasks");
}

void step_add(struct actor *actor)
{
	static const unsigned int choices[] = {
		ON_ENTER, ON_ENTER, ON_LEAVE, ON_LEAVE, ON_ENTER | ON_LEAVE
	};
	unsigned int flags = choices[draw(actor, 5)];

	if (world->standard_only || !ask_by(actor, add_flags, flags))
		return;
	actor->permanent |= flags;
	announce_flags(actor);
	count("adds");
}

void step_found(struct actor *actor)
{
	bool keep = draw(actor, 2);

	/* A vfork() child may hold on to our address space until it is reaped. */
	if (world->standard_only || self.sealed || self.nr_threads || self.child)
		return;
	if (!world->always)
		announce(WILL_FOUND_DOMAIN, actor->task, 0);
	must(!new_domain(keep ? PR_IBPB_KEEP_ON_EXEC : 0), "PR_IBPB_NEW_DOMAIN");
	announce(HAS_CHANGED, actor->task, 0);
	self.in_domain = !world->always;
	self.keeps_domain = self.in_domain && keep;
	self.launched = false;
	count("domains");
}

void step_quit(struct actor *actor)
{
	if (!world->standard_only && quit_by(actor, quit_domain, 0))
		count("left_quit");
}

void step_drop_privilege(struct actor *actor)
{
	unsigned int way = draw(actor, 3);

	if (self.sealed)
		return;
	self.sealed = true;
	if (way == 0 && quit_by(actor, set_user, NOBODY))
		count("left_setuid");
	if (way == 1 && quit_by(actor, set_group, NOBODY))
		count("left_setgid");
	if (way == 2 && quit_by(actor, set_dumpable, 0))
		count("left_undumpable");
}

static bool filters_end_domains(void)
{
	return !in_cgroups() || world->filters_ask;
}

void step_force(struct actor *actor)
{
	self.sealed = true;
	if (quit_by(actor, request_barriers, PR_SPEC_FORCE_DISABLE))
		count("left_force");
	actor->permanent |= world->standard_flags;
	announce_flags(actor);
}

void step_filter(struct actor *actor)
{
	if (!filters_end_domains())
		return;
	self.sealed = true;
	self.filtered = true;
	self.diverged |= self.nr_threads > 0;
	if (quit_by(actor, install_filter, 0))
		count("left_filter");
	if (world->filters_ask)
		actor->permanent |= world->standard_flags;
	announce_flags(actor);
}

/* Changes nothing, but a later TSYNC must not pass over threads that have a filter. */
void step_lenient_sync(struct actor *actor)
{
	if (self.diverged || self.filtered)
		return;
	self.filtered = true;
	must(!install_filter(SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_SPEC_ALLOW),
	     "TSYNC with SPEC_ALLOW");
}

void step_sync(struct actor *actor)
{
	if (self.diverged || !self.nr_threads || !filters_end_domains())
		return;
	self.sealed = true;
	if (quit_by(actor, install_filter, SECCOMP_FILTER_FLAG_TSYNC))
		count("left_sync");
	if (world->filters_ask)
		self.synced = world->standard_flags;
	announce(HAS_SYNCED, actor->task, self.synced);
	if (self.filtered)
		count("resyncs");
	self.filtered = true;
	count("syncs");
}

/* A VMM is out of its cgroup's domain until it execs. */
void step_run_guest(struct actor *actor)
{
#ifdef __aarch64__
	struct vm vm;

	if (getuid())
		return;
	announce(WILL_QUIT_DOMAIN, actor->task, 0);
	vm_create_idler(&vm);
	announce(HAS_CHANGED, actor->task, true);
	vm_run_idler(&vm);
	count("guests");
#endif
}

/* The judge was told what the rules say; the kernel must say the same. */
void step_check(struct actor *actor)
{
	int expected = flags_of(actor) | self.synced | (self.in_domain ? PR_IBPB_IN_DOMAIN : 0);
	int found = world->standard_only ? expected : ibpb(PR_IBPB_GET, 0);

	if (world->unaffected)
		expected = 0;

	/* Only the judge knows what the administrator has done so far. */
	if (in_cgroups())
		found &= ~(CGROUP_BOTH_WAYS | PR_IBPB_CGROUP_DOMAIN | PR_IBPB_CGROUP_TRUSTED);

	if (found != expected && count("errors") <= 10)
		dprintf(STDERR_FILENO, "stress: PR_IBPB_GET gives %d, not %d\n", found, expected);
	if (!world->standard_only)
		count("checks");
}
