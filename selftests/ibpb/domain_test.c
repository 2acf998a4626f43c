// SPDX-License-Identifier: GPL-2.0
/* Trust domains: who is a member, who may create one, and every way to quit but exec. */
#include <limits.h>
#include <signal.h>
#include <stddef.h>

#include "../kselftest_harness.h"
#include "domain.h"
#include "files.h"
#include "flags.h"
#include "machine.h"
#include "meter.h"
#include "peer.h"

FIXTURE(domain)
{
	struct meter meter;
	struct peer peer;
};

FIXTURE_SETUP(domain)
{
	const char *missing = domain_test_begin(&self->meter);

	if (missing)
		SKIP(return, "%s", missing);
}

FIXTURE_TEARDOWN(domain)
{
	meter_close(&self->meter);
}

TEST_F(domain, holds_later_children_only)
{
	struct peer earlier;

	peer_fork(&earlier);
	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);

	EXPECT_TRUE(has_flags(NULL, INSIDE));
	EXPECT_TRUE(is_member(&self->meter, &self->peer));
	EXPECT_TRUE(is_outsider(&self->meter, &earlier));
}

/* A new domain has a new identity, so not even a former member can join one. */
TEST_F(domain, is_always_fresh)
{
	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);
	ASSERT_EQ(0, peer_act(&self->peer, NEW_DOMAIN));

	EXPECT_TRUE(has_flags(&self->peer, INSIDE));
	EXPECT_TRUE(have_two_numbers(NULL, &self->peer));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_SWITCH));
}

/* Whether IBPB_Domain follows the line IBPB, and gives @number in plain decimal. */
static bool status_gives(unsigned long long number)
{
	char status[8192], want[64];
	const char *line;

	read_file("/proc/self/status", status, sizeof(status));
	snprintf(want, sizeof(want), "\nIBPB_Domain:\t%llu\n", number);
	line = strstr(status, "\nIBPB:\t");
	return line && starts_with(strchr(line + 1, '\n'), want);
}

/* It fits a shell's arithmetic, and does not count the processes that have been started. */
TEST_F(domain, number_is_opaque)
{
	unsigned long long last = 0, number;

	EXPECT_TRUE(status_gives(0));

	for (int i = 0; i < 16; i++, last = number) {
		ASSERT_EQ(0, act(NEW_DOMAIN));
		number = domain_number(NULL);
		EXPECT_TRUE(status_gives(number));
		ASSERT_LE(number, LLONG_MAX);
		EXPECT_EQ(is_conditional(machine.mode),
			  llabs((long long)(number - last)) > 1 << 24);
	}
}

TEST_F(domain, number_is_the_same_for_every_reader)
{
	unsigned long long number;

	ASSERT_EQ(0, act(NEW_DOMAIN));
	number = domain_number(NULL);
	peer_fork(&self->peer);

	ASSERT_EQ(0, act(DROP_ROOT));
	if (!strcmp(status_field(self->peer.tid, "Pid"), "(missing)"))
		SKIP(return, "needs a /proc without hidepid=");
	EXPECT_EQ(number, domain_number(&self->peer));
	EXPECT_TRUE(status_gives(0));
}

TEST_F(domain, creator_quits_like_any_member)
{
	struct peer later;

	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);
	ASSERT_EQ(0, act(QUIT_DOMAIN));
	peer_fork(&later);

	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
	EXPECT_TRUE(has_flags(&self->peer, INSIDE));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_SWITCH));
	EXPECT_TRUE(is_outsider(&self->meter, &later));

	/* Two former members share nothing either. */
	ASSERT_EQ(0, peer_act(&self->peer, QUIT_DOMAIN));
	EXPECT_TRUE(is_outsider(&self->meter, &self->peer));
}

TEST_F(domain, quit_outside_does_nothing)
{
	EXPECT_EQ(0, act(QUIT_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

TEST_F(domain, one_thread_quits_for_all)
{
	struct peer thread;

	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);
	peer_thread(&thread);
	EXPECT_TRUE(has_flags(&thread, INSIDE));

	ASSERT_EQ(0, peer_act(&thread, QUIT_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_SWITCH));
	EXPECT_TRUE(meter_sees(&self->meter, &thread, NO_BARRIER));
}

TEST_F(domain, busy_with_a_second_thread)
{
	peer_thread(&self->peer);
	EXPECT_EQ(-EBUSY, act(NEW_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));

	/* A thread still exists for a moment after pthread_join() returns. */
	peer_stop(&self->peer);
	while (!kill(self->peer.tid, 0))
		usleep(1000);
	EXPECT_EQ(0, act(NEW_DOMAIN));
}

static int create_domain(void *result)
{
	*(int *)result = act(NEW_DOMAIN);
	return 0;
}

TEST_F(domain, busy_after_vfork)
{
	static max_align_t stack[4096];
	int result = 0;
	pid_t child;

	child = clone(create_domain, stack + ARRAY_SIZE(stack),
		      CLONE_VM | CLONE_VFORK | SIGCHLD, &result);
	ASSERT_LT(0, child);
	ASSERT_EQ(child, waitpid(child, NULL, 0));

	EXPECT_EQ(-EBUSY, result);
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

/*
 * While no CPU is affected the request fails, but a conditional mode records it
 * for a CPU that may come online later.
 */
static bool is_recorded(int result)
{
	return !result || (machine.mode == MODE_UNNEEDED && machine.selected &&
			   is_conditional(machine.selected->mode));
}

TEST_F(domain, refused_after_force_disable)
{
	bool forced = is_recorded(act(SPEC_FORCE_DISABLE));

	peer_fork(&self->peer);

	EXPECT_EQ(forced ? -EPERM : 0, act(NEW_DOMAIN));
	EXPECT_EQ(forced ? -EPERM : 0, peer_act(&self->peer, NEW_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

/* This applies to the whole process, and EPERM takes precedence over EBUSY. */
TEST_F(domain, refused_after_a_thread_force_disabled)
{
	bool forced;

	peer_thread(&self->peer);
	forced = is_recorded(peer_act(&self->peer, SPEC_FORCE_DISABLE));

	EXPECT_EQ(forced ? -EPERM : -EBUSY, act(NEW_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

/* No operation takes another task's ID, or affects another task. */
TEST_F(domain, outsider_cannot_lower_protection)
{
	static const enum action attempts[] = { SPEC_ENABLE, NEW_DOMAIN, QUIT_DOMAIN };

	peer_fork(&self->peer);
	ASSERT_EQ(0, act(DROP_ROOT));

	for (unsigned long op = PR_IBPB_GET; op <= PR_IBPB_QUIT_DOMAIN; op++) {
		unsigned long arg = op == PR_IBPB_ADD ? BOTH_WAYS : 0;

		EXPECT_EQ(-EINVAL, try_prctl(PR_IBPB, op, arg, self->peer.tid, 0));
	}

	for (size_t i = 0; i < ARRAY_SIZE(attempts); i++) {
		act(attempts[i]);
		EXPECT_TRUE(is_outsider(&self->meter, &self->peer));
	}
}

FIXTURE(member)
{
	struct meter meter;
	struct peer peer;
};

FIXTURE_VARIANT(member)
{
	enum action action;
	enum { STAYS, QUITS } outcome;
};

FIXTURE_VARIANT_ADD(member, quits) { QUIT_DOMAIN, QUITS };
FIXTURE_VARIANT_ADD(member, drops_root) { DROP_ROOT, QUITS };
FIXTURE_VARIANT_ADD(member, changes_real_uid) { CHANGE_REAL_UID, QUITS };
FIXTURE_VARIANT_ADD(member, changes_euid) { CHANGE_EUID, QUITS };
FIXTURE_VARIANT_ADD(member, changes_fsuid) { CHANGE_FSUID, QUITS };
FIXTURE_VARIANT_ADD(member, changes_real_gid) { CHANGE_REAL_GID, QUITS };
FIXTURE_VARIANT_ADD(member, changes_egid) { CHANGE_EGID, QUITS };
FIXTURE_VARIANT_ADD(member, changes_groups) { CHANGE_GROUPS, QUITS };
FIXTURE_VARIANT_ADD(member, turns_non_dumpable) { NOT_DUMPABLE, QUITS };
FIXTURE_VARIANT_ADD(member, installs_filter) { FILTER, QUITS };
FIXTURE_VARIANT_ADD(member, force_disables) { SPEC_FORCE_DISABLE, QUITS };
FIXTURE_VARIANT_ADD(member, sets_the_same_ids) { KEEP_IDS, STAYS };
FIXTURE_VARIANT_ADD(member, stays_dumpable) { DUMPABLE, STAYS };
FIXTURE_VARIANT_ADD(member, installs_spec_allow_filter) { FILTER_SPEC_ALLOW, STAYS };
FIXTURE_VARIANT_ADD(member, disables) { SPEC_DISABLE, STAYS };
FIXTURE_VARIANT_ADD(member, adds_flags) { ADD_BOTH, STAYS };

FIXTURE_SETUP(member)
{
	const char *missing = domain_test_begin(&self->meter);

	if (missing)
		SKIP(return, "%s", missing);

	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);
}

FIXTURE_TEARDOWN(member)
{
	meter_close(&self->meter);
}

TEST_F(member, outcome)
{
	int result = peer_act(&self->peer, variant->action);

	/* Where there is no barrier, a request for one fails. */
	ASSERT_TRUE(!result || (result == -EPERM && !flags_in_force(BOTH_WAYS)));

	EXPECT_TRUE(variant->outcome == STAYS ? is_member(&self->meter, &self->peer) :
						is_outsider(&self->meter, &self->peer));
	EXPECT_TRUE(has_flags(NULL, INSIDE));
}

/* A dumpable process can be traced, which would give the tracer access to the domain. */
FIXTURE(non_dumpable)
{
	struct meter meter;
	struct peer peer;
};

FIXTURE_VARIANT(non_dumpable)
{
	int dumpable;
};

FIXTURE_VARIANT_ADD(non_dumpable, disabled) { 0 };
FIXTURE_VARIANT_ADD(non_dumpable, root_only) { 2 };

/* The prctl cannot set the value 2. A change of credentials copies it from the sysctl. */
static int make_dumpable_by_root_only(void)
{
	static const char sysctl[] = "/proc/sys/fs/suid_dumpable";
	char saved[16];
	int err;

	err = read_file(sysctl, saved, sizeof(saved)) ?: write_file(sysctl, "2");
	if (err)
		return err;

	err = act(CHANGE_EGID);
	return write_file(sysctl, saved) ?: err;
}

FIXTURE_SETUP(non_dumpable)
{
	const char *missing = domain_test_begin(&self->meter);

	if (missing)
		SKIP(return, "%s", missing);

	if (!variant->dumpable)
		act(NOT_DUMPABLE);
	else if (make_dumpable_by_root_only())
		SKIP(return, "needs to write the sysctl fs.suid_dumpable");
	ASSERT_EQ(variant->dumpable, try_prctl(PR_GET_DUMPABLE, 0, 0, 0, 0));
}

FIXTURE_TEARDOWN(non_dumpable)
{
	meter_close(&self->meter);
}

TEST_F(non_dumpable, member_quits_when_it_turns_dumpable)
{
	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);
	EXPECT_TRUE(is_member(&self->meter, &self->peer));

	ASSERT_EQ(0, peer_act(&self->peer, DUMPABLE));
	EXPECT_TRUE(is_outsider(&self->meter, &self->peer));
	EXPECT_TRUE(has_flags(NULL, INSIDE));
}

TEST_HARNESS_MAIN
