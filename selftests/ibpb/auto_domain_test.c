// SPDX-License-Identifier: GPL-2.0
/*
 * Automatic domains: a program and all that it starts are one domain, for as
 * long as they keep the same credentials, seccomp filters and cgroup.
 *
 *	base		enter leave auto-domains, or no word under ibpb=domains
 *	 `- top
 *	     +- a	the member
 *	     |  +- a1
 *	     |  `- a2
 *	     `- b
 */
#include <fcntl.h>
#include <sys/stat.h>

#include "../kselftest_harness.h"
#include "cgroup.h"
#include "files.h"
#include "flags.h"
#include "machine.h"
#include "members.h"
#include "uapi.h"

/* It has executed a program in "a", and so has started a domain. */
static struct peer *member;

static void set_up(struct __test_metadata *_metadata)
{
	const char *missing = sandbox_open(&box);

	if (missing)
		SKIP(return, "%s", missing);

	EXPECT_TRUE(set_words(box.base,
			      machine.implied_flags ? "none" : "enter leave auto-domains"));
	member = start(&box, box.a);
}

/* Its C library knows the IDs of its threads, unlike that of a cloned peer. */
static struct peer *program_of(struct peer *parent)
{
	return spawn(&box, parent, BY_POSIX_SPAWN, SAME_CGROUP);
}

/* @peer is in a domain that its forks share, and @other does not. */
static bool has_fresh_domain(struct peer *peer, struct peer *other)
{
	return in_two_domains(peer, other) && together(peer, fork_from(peer));
}

/* What holds after an exec that keeps no domain. */
static bool starts_afresh(struct peer *peer, struct peer *other)
{
	if (peer_act(peer, GET_DUMPABLE) == 1)
		return has_fresh_domain(peer, other);
	return alone(peer, other) && alone(fork_from(peer), peer);
}

FIXTURE(domain) {};

FIXTURE_SETUP(domain)
{
	set_up(_metadata);
}

FIXTURE_TEARDOWN(domain)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(domain, started_by_exec)
{
	struct peer *peer = spawn(&box, NULL, BY_FORK, box.a);

	EXPECT_TRUE(alone(peer, member));
	ASSERT_TRUE(execs(peer));
	EXPECT_TRUE(has_fresh_domain(peer, member));
}

TEST_F(domain, entered_by_fork)
{
	struct peer *child = fork_from(member);

	EXPECT_TRUE(together(child, member));
	EXPECT_TRUE(together(fork_from(thread_of(child)), member));
}

TEST_F(domain, kept_over_exec)
{
	struct peer *child = fork_from(member);

	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(together(child, member));
	ASSERT_TRUE(execs(member));
	EXPECT_TRUE(together(child, member));

	ASSERT_EQ(-EACCES, peer_exec(child, box.a));
	EXPECT_TRUE(together(child, member));
}

TEST_F(domain, kept_over_posix_spawn)
{
	struct peer *make = program_of(member), *compiler = program_of(make);

	EXPECT_TRUE(together(make, member));
	EXPECT_TRUE(together(compiler, member));
}

TEST_F(domain, two_logins_stay_apart)
{
	struct peer *first = fork_from(member), *second = fork_from(member);

	ASSERT_EQ(0, peer_act(first, DROP_ROOT));
	ASSERT_EQ(0, peer_act(second, DROP_ROOT));
	ASSERT_TRUE(execs(first) && execs(second));

	EXPECT_TRUE(has_fresh_domain(first, member));
	EXPECT_TRUE(has_fresh_domain(second, first));
	EXPECT_TRUE(together(program_of(first), first));
}

/* None of these shows a change of trust, or the kernel does not look at them. */
TEST_F(domain, member_stays)
{
	static const enum action actions[] = {
		DUMPABLE, NEW_SESSION, CHANGE_ROOT, UNSHARE_MOUNTS, NO_NEW_PRIVS,
	};
	struct peer *peer = fork_from(member);

	peer_act(peer, SPEC_ENABLE);
	peer_act(peer, ADD_STIBP);
	for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
		EXPECT_EQ(0, peer_act(peer, actions[i]));
		EXPECT_TRUE(is_in(peer))
			TH_LOG("after action %zu", i);
	}
	ASSERT_TRUE(execs(peer));
	EXPECT_TRUE(together(peer, member));
}

/* Each BusyBox applet that a user starts sets the IDs that it has. */
TEST_F(domain, user_stays_while_no_id_changes)
{
	struct peer *child;

	ASSERT_EQ(0, peer_act(member, DROP_ROOT));
	ASSERT_TRUE(execs(member));
	child = fork_from(member);
	ASSERT_EQ(0, peer_act(child, KEEP_IDS));
	EXPECT_TRUE(together(child, member));

	ASSERT_EQ(-EPERM, peer_act(child, CHANGE_GROUPS));
	EXPECT_TRUE(together(child, member));
}

/* Such a peer may not call prctl(). */
TEST_F(domain, strict_seccomp_quits)
{
	struct peer *peer = fork_from(member);

	ASSERT_EQ(0, peer_act(peer, STRICT_SECCOMP));
	EXPECT_EQ(0, domain_number(peer));
	EXPECT_TRUE(has_rate(&box, member, peer, EVERY_SWITCH));
}

TEST_F(domain, move_quits_until_exec)
{
	struct peer *moved = fork_from(member), *thread = thread_of(moved);

	ASSERT_TRUE(move(moved, box.a1));
	EXPECT_TRUE(alone(thread, member));
	EXPECT_TRUE(alone(fork_from(moved), moved));
	ASSERT_TRUE(move(moved, box.a));
	EXPECT_TRUE(alone(moved, member));

	ASSERT_TRUE(execs(moved));
	EXPECT_TRUE(has_fresh_domain(moved, member));
}

TEST_F(domain, kept_by_a_move_with_the_same_dom_cgrp)
{
	struct peer *peer = fork_from(member), *thread = thread_of(peer);

	ASSERT_TRUE(move(peer, box.a));
	EXPECT_TRUE(together(spawn(&box, peer, BY_FORK, box.a), member));

	ASSERT_EQ(0, cgroup_write(box.a1, "cgroup.type", "threaded"));
	ASSERT_EQ(0, cgroup_move(box.a1, "cgroup.threads", thread));
	ASSERT_TRUE(move(peer, box.a1));
	EXPECT_TRUE(together(thread, member));
}

TEST_F(domain, moved_vfork_child_takes_its_parent_out)
{
	struct peer *parent = fork_from(member);
	struct peer *child = spawn(&box, parent, BY_VFORK, SAME_CGROUP);

	EXPECT_TRUE(together(child, member));
	ASSERT_TRUE(move(child, box.b));
	EXPECT_TRUE(alone(child, member));

	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(has_fresh_domain(child, member));
	EXPECT_TRUE(alone(parent, member));
}

TEST_F(domain, launchers_domain_wins)
{
	struct peer *launcher = fork_from(member), *program;

	ASSERT_EQ(0, peer_act(launcher, NO_NEW_PRIVS));
	peer_act(launcher, NEW_DOMAIN_KEEP);
	program = program_of(launcher);
	EXPECT_TRUE(has_flags(program, CGROUP_BOTH_WAYS | PR_IBPB_IN_DOMAIN));
	EXPECT_TRUE(have_one_number(program, launcher));
	EXPECT_TRUE(have_two_numbers(program, member));
}

TEST_F(domain, survives_other_writes)
{
	const struct {
		int cgroup;
		const char *words;
	} writes[] = {
		{ box.a, "enter" },
		{ box.b, "domain" },
		{ box.a1, "no-domain" },
		{ box.top, "auto-domains" },
		{ box.a, "child-domains" },
		{ box.a, "auto-domains" },
		{ box.top, "no-domain" },
		{ box.top, "domain child-domains" },
		{ box.top, "none" },
		{ box.a, "none" },
	};
	unsigned long long number = domain_number(member);
	struct peer *child = fork_from(member);

	for (size_t i = 0; i < ARRAY_SIZE(writes); i++) {
		ASSERT_TRUE(set_words(writes[i].cgroup, writes[i].words));
		EXPECT_EQ(number, domain_number(child))
			TH_LOG("after write %zu", i);
	}
	EXPECT_TRUE(together(child, member));
}

TEST_F(domain, ends_when_the_word_stops_deciding)
{
	struct peer *child = fork_from(member), *other = start(&box, box.b);

	ASSERT_TRUE(set_words(box.a, "no-domain"));
	EXPECT_TRUE(alone(child, member));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(child, member));
	EXPECT_TRUE(is_in(other));

	/* The word decides again, but only an exec leads in. */
	ASSERT_TRUE(set_words(box.a, "none"));
	EXPECT_TRUE(alone(member, child));
	EXPECT_TRUE(alone(fork_from(member), member));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(has_fresh_domain(child, other));
}

TEST_F(domain, gives_way_to_a_named_domain)
{
	struct peer *other = start(&box, box.a1), *outside = start(&box, box.b);

	ASSERT_TRUE(set_words(box.a, "domain"));
	EXPECT_TRUE(together(other, member));
	EXPECT_TRUE(in_two_domains(outside, member));

	/* What the administrator had joined must not live on as an automatic domain. */
	ASSERT_TRUE(set_words(box.a, "auto-domains"));
	EXPECT_TRUE(alone(other, member));
	EXPECT_TRUE(is_out(member));
	ASSERT_TRUE(execs(other) && execs(member));
	EXPECT_TRUE(has_fresh_domain(other, member));
}

TEST_F(domain, nearest_word_decides)
{
	static const char * const above[] = { "domain", "no-domain", "child-domains" };

	ASSERT_TRUE(set_words(box.b, "auto-domains"));
	for (size_t i = 0; i < ARRAY_SIZE(above); i++) {
		ASSERT_TRUE(set_words(box.top, above[i]));
		EXPECT_TRUE(in_two_domains(start(&box, box.b), start(&box, box.b)))
			TH_LOG("below %s", above[i]);
	}
}

TEST_F(domain, beside_child_domains)
{
	struct peer *first;

	ASSERT_TRUE(set_words(box.a, "auto-domains child-domains"));
	EXPECT_TRUE(has_fresh_domain(start(&box, box.a), member));

	first = start(&box, box.a1);
	EXPECT_TRUE(together(first, start(&box, box.a1)));
	EXPECT_TRUE(in_two_domains(first, start(&box, box.a2)));
}

TEST_F(domain, a_move_bars_a_named_domain_and_quitting_does_not)
{
	struct peer *quitter = fork_from(member), *moved = fork_from(member);

	ASSERT_EQ(0, peer_act(quitter, DROP_ROOT));
	ASSERT_EQ(0, peer_act(quitter, FILTER_SPEC_ALLOW));
	ASSERT_TRUE(move(moved, box.a1));

	ASSERT_TRUE(set_words(box.a, "domain"));
	EXPECT_TRUE(together(quitter, member));
	EXPECT_TRUE(alone(moved, member));
}

FIXTURE(event) {};

FIXTURE_VARIANT(event)
{
	enum action action;
	const char *needs;	/* if it may fail */
};

FIXTURE_VARIANT_ADD(event, root_sets_the_same_ids) { KEEP_IDS };
FIXTURE_VARIANT_ADD(event, drops_root) { DROP_ROOT };
FIXTURE_VARIANT_ADD(event, changes_real_uid) { CHANGE_REAL_UID };
FIXTURE_VARIANT_ADD(event, changes_groups) { CHANGE_GROUPS };
FIXTURE_VARIANT_ADD(event, drops_capabilities) { DROP_CAPABILITIES };
FIXTURE_VARIANT_ADD(event, sets_the_same_securebits) { KEEP_SECUREBITS };
FIXTURE_VARIANT_ADD(event, turns_non_dumpable) { NOT_DUMPABLE };
FIXTURE_VARIANT_ADD(event, installs_filter) { FILTER };
FIXTURE_VARIANT_ADD(event, installs_spec_allow_filter) { FILTER_SPEC_ALLOW };
FIXTURE_VARIANT_ADD(event, creates_vm) { CREATE_VM, "needs to create a VM with /dev/kvm" };

FIXTURE_SETUP(event)
{
	set_up(_metadata);
}

FIXTURE_TEARDOWN(event)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(event, quits_until_exec)
{
	bool requests = variant->action == FILTER && filter_is_a_request();
	struct peer *peer = fork_from(member);
	int err = peer_act(peer, variant->action);

	if (err && variant->needs)
		SKIP(return, "%s", variant->needs);
	ASSERT_EQ(0, err);
	EXPECT_TRUE(alone(peer, member));
	EXPECT_TRUE(alone(fork_from(peer), peer));

	ASSERT_TRUE(execs(peer));
	EXPECT_TRUE((requests ? alone : starts_afresh)(peer, member));
}

TEST_F(event, takes_the_whole_mm_out)
{
	struct peer *threaded = program_of(member), *parent = program_of(member), *child;
	int err = peer_act(thread_of(threaded), variant->action);

	if (err && variant->needs)
		SKIP(return, "%s", variant->needs);
	ASSERT_EQ(0, err);
	EXPECT_TRUE(alone(threaded, member));

	child = spawn(&box, parent, BY_VFORK, SAME_CGROUP);
	ASSERT_EQ(0, peer_act(child, variant->action));
	EXPECT_EQ(0, domain_number(parent));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(parent, member));
}

FIXTURE(cloned) {};

FIXTURE_VARIANT(cloned)
{
	enum spawn how;
	bool new_user_ns;
	bool shares_mm;
};

FIXTURE_VARIANT_ADD(cloned, fork_into_cgroup) { BY_FORK };
FIXTURE_VARIANT_ADD(cloned, vfork_into_cgroup) { BY_VFORK, .shares_mm = true };
FIXTURE_VARIANT_ADD(cloned, fork_into_user_ns) { BY_FORK_INTO_USER_NS, true };
FIXTURE_VARIANT_ADD(cloned, vfork_into_user_ns) { BY_VFORK_INTO_USER_NS, true, true };

FIXTURE_SETUP(cloned)
{
	set_up(_metadata);
}

FIXTURE_TEARDOWN(cloned)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(cloned, starts_outside)
{
	struct peer *parent = fork_from(member), *child;

	if (variant->new_user_ns) {
		child = fork_from(member);
		if (peer_act(child, UNSHARE_USERS))
			SKIP(return, "needs user namespaces");
		EXPECT_TRUE(alone(child, member));
	}

	child = spawn(&box, parent, variant->how, variant->new_user_ns ? SAME_CGROUP : box.b);
	EXPECT_TRUE(alone(child, member));

	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(starts_afresh(child, member));
	EXPECT_TRUE((variant->shares_mm ? alone : together)(parent, member));
}

FIXTURE(request) {};

FIXTURE_VARIANT(request)
{
	enum action action;
};

FIXTURE_VARIANT_ADD(request, spec_disable) { SPEC_DISABLE };
FIXTURE_VARIANT_ADD(request, spec_force_disable) { SPEC_FORCE_DISABLE };
FIXTURE_VARIANT_ADD(request, add_enter) { ADD_ENTER };
FIXTURE_VARIANT_ADD(request, add_leave) { ADD_LEAVE };
FIXTURE_VARIANT_ADD(request, new_domain) { NEW_DOMAIN };
FIXTURE_VARIANT_ADD(request, quit_domain) { QUIT_DOMAIN };

FIXTURE_SETUP(request)
{
	set_up(_metadata);
}

FIXTURE_TEARDOWN(request)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(request, is_for_good)
{
	struct peer *peer = fork_from(member), *child;

	peer_act(peer, variant->action);
	EXPECT_TRUE(alone(peer, member));

	peer_act(peer, SPEC_ENABLE);
	child = program_of(peer);
	EXPECT_TRUE(alone(child, peer));
	EXPECT_TRUE(alone(fork_from(child), child));
}

/* The member has no privileges, and its child executes a copy of the program. */
FIXTURE(exec)
{
	int program;
	struct peer *peer;
};

FIXTURE_VARIANT(exec)
{
	uid_t owner;
	mode_t mode;
	enum { KEEPS, QUITS, GAINS_PRIVILEGE } outcome;
	enum action before;
};

FIXTURE_VARIANT_ADD(exec, plain) { SOMEBODY, 0755, KEEPS };
FIXTURE_VARIANT_ADD(exec, unreadable) { SOMEBODY, 0711, QUITS };
FIXTURE_VARIANT_ADD(exec, setuid) { SOMEBODY, 04755, GAINS_PRIVILEGE };
FIXTURE_VARIANT_ADD(exec, setgid) { SOMEBODY, 02755, GAINS_PRIVILEGE };
FIXTURE_VARIANT_ADD(exec, setuid_ignored) { SOMEBODY, 04755, KEEPS, NO_NEW_PRIVS };
/* No ID changes, but the kernel clears the personality, as for a new LSM label. */
FIXTURE_VARIANT_ADD(exec, setuid_to_the_same_user) { NOBODY, 04755, QUITS };

FIXTURE_SETUP(exec)
{
	self->program = peer_copy_program(peer_open_program(), variant->mode);
	if (try_prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0))
		SKIP(return, "needs a parent without no_new_privs");
	if (self->program < 0)
		SKIP(return, "needs to make a setuid program in " P_tmpdir);
	ASSERT_EQ(0, fchown(self->program, variant->owner, variant->owner));
	ASSERT_EQ(0, fchmod(self->program, variant->mode));

	set_up(_metadata);
	if (_metadata->exit_code == KSFT_SKIP)
		return;

	EXPECT_EQ(0, peer_act(member, DROP_ROOT));
	EXPECT_TRUE(execs(member));
	self->peer = fork_from(member);
	EXPECT_EQ(0, peer_act(self->peer, variant->before));
}

FIXTURE_TEARDOWN(exec)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(exec, outcome)
{
	struct peer *command;

	ASSERT_EQ(0, peer_exec(self->peer, self->program));
	EXPECT_TRUE((variant->outcome == KEEPS ? together : starts_afresh)(self->peer, member));

	/* As sudo starts a command, which has an automatic domain but gets into no other. */
	command = fork_from(self->peer);
	ASSERT_EQ(0, peer_act(command, KEEP_IDS));
	ASSERT_EQ(0, peer_act(command, KEEP_SECUREBITS));
	ASSERT_TRUE(execs(command));
	EXPECT_TRUE(has_fresh_domain(command, member));
	ASSERT_TRUE(set_words(box.a, "domain"));
	EXPECT_TRUE((variant->outcome == GAINS_PRIVILEGE ? alone : together)(command, member));
}

/* With this sysctl every program is dumpable, so nothing else takes it out of the domain. */
TEST_F(exec, outcome_with_suid_dumpable)
{
	static const char sysctl[] = "/proc/sys/fs/suid_dumpable";
	char saved[16];

	if (read_file(sysctl, saved, sizeof(saved)) || write_file(sysctl, "1"))
		SKIP(return, "needs to write the sysctl fs.suid_dumpable");
	EXPECT_EQ(0, peer_exec(self->peer, self->program));
	ASSERT_EQ(0, write_file(sysctl, saved));

	EXPECT_TRUE((variant->outcome == KEEPS ? together : has_fresh_domain)(self->peer, member));

	/* This changes an ID only if the program has gained one. */
	ASSERT_EQ(0, peer_act(self->peer, KEEP_IDS));
	EXPECT_TRUE((variant->outcome == GAINS_PRIVILEGE ? is_out : is_in)(self->peer));
}

TEST_HARNESS_MAIN
