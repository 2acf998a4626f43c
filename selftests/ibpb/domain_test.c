// SPDX-License-Identifier: GPL-2.0
/* Trust domains: who is in one, who may make one, and every way out but exec. */
#include <signal.h>
#include <stddef.h>

#include "../kselftest_harness.h"
#include "domain.h"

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
	EXPECT_TRUE(is_alone(&self->meter, &earlier));
}

/* So nobody can join a domain, not even a former member. */
TEST_F(domain, is_always_fresh)
{
	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);
	ASSERT_EQ(0, peer_act(&self->peer, NEW_DOMAIN));

	EXPECT_TRUE(has_flags(&self->peer, INSIDE));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_SWITCH));
}

TEST_F(domain, founder_leaves_like_any_member)
{
	struct peer later;

	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);
	ASSERT_EQ(0, act(QUIT_DOMAIN));
	peer_fork(&later);

	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
	EXPECT_TRUE(has_flags(&self->peer, INSIDE));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_SWITCH));
	EXPECT_TRUE(is_alone(&self->meter, &later));

	/* Two former members share nothing either. */
	ASSERT_EQ(0, peer_act(&self->peer, QUIT_DOMAIN));
	EXPECT_TRUE(is_alone(&self->meter, &self->peer));
}

TEST_F(domain, quit_outside_does_nothing)
{
	EXPECT_EQ(0, act(QUIT_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

TEST_F(domain, one_thread_leaves_for_all)
{
	struct peer thread;

	ASSERT_EQ(0, act(NEW_DOMAIN));
	peer_fork(&self->peer);
	peer_thread(&thread);
	EXPECT_TRUE(has_flags(&thread, INSIDE));

	ASSERT_EQ(0, peer_act(&thread, QUIT_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_SWITCH));
	EXPECT_TRUE(meter_sees(&self->meter, &thread, NO_SWITCH));
}

TEST_F(domain, busy_with_a_second_thread)
{
	peer_thread(&self->peer);
	EXPECT_EQ(-EBUSY, act(NEW_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));

	/* A thread lives on for a moment after it was joined. */
	peer_stop(&self->peer);
	while (!kill(self->peer.tid, 0))
		usleep(1000);
	EXPECT_EQ(0, act(NEW_DOMAIN));
}

static int make_domain(void *result)
{
	*(int *)result = act(NEW_DOMAIN);
	return 0;
}

TEST_F(domain, busy_after_vfork)
{
	static max_align_t stack[4096];
	int result = 0;
	pid_t child;

	child = clone(make_domain, stack + ARRAY_SIZE(stack),
		      CLONE_VM | CLONE_VFORK | SIGCHLD, &result);
	ASSERT_LT(0, child);
	ASSERT_EQ(child, waitpid(child, NULL, 0));

	EXPECT_EQ(-EBUSY, result);
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

TEST_F(domain, refused_after_force_disable)
{
	bool forced = !act(SPEC_FORCE_DISABLE);

	peer_fork(&self->peer);

	EXPECT_EQ(forced ? -EPERM : 0, act(NEW_DOMAIN));
	EXPECT_EQ(forced ? -EPERM : 0, peer_act(&self->peer, NEW_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

/* The ban is the whole process's, and its EPERM wins over EBUSY. */
TEST_F(domain, refused_after_a_thread_force_disabled)
{
	bool forced;

	peer_thread(&self->peer);
	forced = !peer_act(&self->peer, SPEC_FORCE_DISABLE);

	EXPECT_EQ(forced ? -EPERM : -EBUSY, act(NEW_DOMAIN));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

/* No op names another task, and none has an effect on one. */
TEST_F(domain, stranger_cannot_lower_protection)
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
		EXPECT_TRUE(is_alone(&self->meter, &self->peer));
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
	enum { STAYS, LEAVES } outcome;
};

FIXTURE_VARIANT_ADD(member, quits) { QUIT_DOMAIN, LEAVES };
FIXTURE_VARIANT_ADD(member, drops_root) { DROP_ROOT, LEAVES };
FIXTURE_VARIANT_ADD(member, changes_real_uid) { CHANGE_REAL_UID, LEAVES };
FIXTURE_VARIANT_ADD(member, changes_euid) { CHANGE_EUID, LEAVES };
FIXTURE_VARIANT_ADD(member, changes_fsuid) { CHANGE_FSUID, LEAVES };
FIXTURE_VARIANT_ADD(member, changes_real_gid) { CHANGE_REAL_GID, LEAVES };
FIXTURE_VARIANT_ADD(member, changes_egid) { CHANGE_EGID, LEAVES };
FIXTURE_VARIANT_ADD(member, changes_groups) { CHANGE_GROUPS, LEAVES };
FIXTURE_VARIANT_ADD(member, turns_non_dumpable) { NOT_DUMPABLE, LEAVES };
FIXTURE_VARIANT_ADD(member, installs_filter) { FILTER, LEAVES };
FIXTURE_VARIANT_ADD(member, force_disables) { SPEC_FORCE_DISABLE, LEAVES };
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

	/* Where there is no barrier, asking for one is refused. */
	ASSERT_TRUE(!result || (result == -EPERM && !flags_in_force(BOTH_WAYS)));

	EXPECT_TRUE(variant->outcome == STAYS ? is_member(&self->meter, &self->peer) :
						is_alone(&self->meter, &self->peer));
	EXPECT_TRUE(has_flags(NULL, INSIDE));
}

TEST_HARNESS_MAIN
