// SPDX-License-Identifier: GPL-2.0
/* PR_IBPB: its arguments, the enter and leave flags, and the barriers they cause. */
#include "../kselftest_harness.h"
#include "files.h"
#include "flags.h"
#include "machine.h"
#include "meter.h"
#include "peer.h"
#include "uapi.h"

#define TOP_BIT		(~(-1UL >> 1))

static int result_of_adding(void)
{
	return machine.mode == MODE_OFF ? -EPERM : 0;
}

/* Each call would have an effect without its invalid argument. */
static void try_bad_arguments(struct __test_metadata *_metadata)
{
	static const struct {
		unsigned long op, arg, arg4, arg5;
	} calls[] = {
		{ PR_IBPB_QUIT_DOMAIN + 1 },
		{ -1UL },
		{ TOP_BIT | PR_IBPB_GET },
		{ TOP_BIT | PR_IBPB_ADD, BOTH_WAYS },
		{ TOP_BIT | PR_IBPB_QUIT_DOMAIN },
		{ PR_IBPB_GET, 1 },
		{ PR_IBPB_GET, 0, 1 },
		{ PR_IBPB_GET, 0, 0, 1 },
		{ PR_IBPB_ADD, 0 },
		{ PR_IBPB_ADD, PR_IBPB_IN_DOMAIN },
		{ PR_IBPB_ADD, PR_IBPB_IN_DOMAIN | BOTH_WAYS },
		{ PR_IBPB_ADD, TOP_BIT | BOTH_WAYS },
		{ PR_IBPB_ADD, BOTH_WAYS, 1 },
		{ PR_IBPB_ADD, BOTH_WAYS, 0, TOP_BIT },
		{ PR_IBPB_ADD, PR_IBPB_STIBP | PR_IBPB_IN_DOMAIN },
		{ PR_IBPB_ADD, PR_IBPB_STIBP << 1 | BOTH_WAYS },
		{ PR_IBPB_ADD, PR_IBPB_STIBP, 1 },
		{ PR_IBPB_NEW_DOMAIN, PR_IBPB_STIBP },
		{ PR_IBPB_NEW_DOMAIN, 2 },
		{ PR_IBPB_NEW_DOMAIN, TOP_BIT },
		{ PR_IBPB_NEW_DOMAIN, 2 | PR_IBPB_KEEP_ON_EXEC },
		{ PR_IBPB_NEW_DOMAIN, 0, TOP_BIT },
		{ PR_IBPB_NEW_DOMAIN, 0, 0, 1 },
		{ PR_IBPB_QUIT_DOMAIN, 1 },
		{ PR_IBPB_QUIT_DOMAIN, 0, 1 },
		{ PR_IBPB_QUIT_DOMAIN, 0, 0, 1 },
	};
	int before = act(IBPB_GET);

	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		int result = try_prctl(PR_IBPB, calls[i].op, calls[i].arg,
				       calls[i].arg4, calls[i].arg5);

		EXPECT_TRUE(result == -EINVAL && act(IBPB_GET) == before)
			TH_LOG("op %#lx (%#lx, %#lx, %#lx) gave %d, flags %d", calls[i].op,
			       calls[i].arg, calls[i].arg4, calls[i].arg5, result, act(IBPB_GET));
	}
}

/* EINVAL takes precedence over ENXIO, EPERM and EBUSY. */
TEST(bad_arguments_change_nothing)
{
	struct peer thread;

	if (!machine.has_policy)
		SKIP(return, "%s", pr_ibpb_missing());

	try_bad_arguments(_metadata);

	act(NEW_DOMAIN);
	peer_thread(&thread);
	try_bad_arguments(_metadata);
}

TEST(only_x86_needs_the_boot_option)
{
	if (!machine.has_policy)
		SKIP(return, "%s", pr_ibpb_missing());

	if (machine.arch != ARCH_X86 || machine.cmdline.ibpb) {
		EXPECT_LE(0, act(IBPB_GET));
		return;
	}

	EXPECT_EQ(-ENXIO, act(IBPB_GET));
	EXPECT_EQ(-ENXIO, act(ADD_BOTH));
	EXPECT_EQ(-ENXIO, act(ADD_STIBP));
	EXPECT_EQ(-ENXIO, act(NEW_DOMAIN));
	EXPECT_EQ(-ENXIO, act(QUIT_DOMAIN));
	EXPECT_STREQ("(missing)", status_field(getpid(), "IBPB"));
	EXPECT_STREQ("(missing)", status_field(getpid(), "IBPB_Domain"));
}

FIXTURE(add)
{
	struct peer peer;
};

FIXTURE_VARIANT(add)
{
	enum action action;
	int flags;
};

FIXTURE_VARIANT_ADD(add, enter) { ADD_ENTER, PR_IBPB_ON_ENTER };
FIXTURE_VARIANT_ADD(add, leave) { ADD_LEAVE, PR_IBPB_ON_LEAVE };
FIXTURE_VARIANT_ADD(add, both) { ADD_BOTH, BOTH_WAYS };

FIXTURE_SETUP(add)
{
	if (pr_ibpb_missing())
		SKIP(return, "%s", pr_ibpb_missing());
}

FIXTURE_TEARDOWN(add)
{
}

/* ",enter" and ",leave" on the command line make no difference here. */
TEST_F(add, only_adds)
{
	EXPECT_TRUE(has_flags(NULL, 0));

	EXPECT_EQ(result_of_adding(), act(variant->action));
	EXPECT_TRUE(has_flags(NULL, variant->flags));

	EXPECT_EQ(result_of_adding(), act(ADD_LEAVE));
	EXPECT_TRUE(has_flags(NULL, variant->flags | PR_IBPB_ON_LEAVE));
}

TEST_F(add, is_irrevocable)
{
	act(variant->action);

	act(SPEC_DISABLE);
	EXPECT_TRUE(has_flags(NULL, variant->flags | machine.directions));

	act(SPEC_ENABLE);
	act(NEW_DOMAIN);
	act(QUIT_DOMAIN);
	EXPECT_TRUE(has_flags(NULL, variant->flags));
}

TEST_F(add, kept_over_fork_and_exec)
{
	int program = peer_open_program();

	act(variant->action);
	peer_fork(&self->peer);
	EXPECT_TRUE(has_flags(&self->peer, variant->flags));

	ASSERT_EQ(0, peer_exec(&self->peer, program));
	EXPECT_TRUE(has_flags(&self->peer, variant->flags));
}

TEST_F(add, belongs_to_one_thread)
{
	struct peer later;

	peer_thread(&self->peer);
	act(variant->action);
	peer_thread(&later);

	EXPECT_TRUE(has_flags(&self->peer, 0));
	EXPECT_TRUE(has_flags(&later, variant->flags));
}

/* PR_IBPB_STIBP exists only on x86, and PR_IBPB_GET does not report it. */
TEST_F(add, together_with_stibp)
{
	bool is_x86 = machine.arch == ARCH_X86;
	int state = act(SPEC_GET);

	EXPECT_EQ(is_x86 ? result_of_adding() : -EINVAL,
		  try_prctl(PR_IBPB, PR_IBPB_ADD, variant->flags | PR_IBPB_STIBP, 0, 0));
	EXPECT_TRUE(has_flags(NULL, is_x86 ? variant->flags : 0));
	EXPECT_EQ(state, act(SPEC_GET));
}

FIXTURE(barriers)
{
	struct meter meter;
	struct peer peer;
};

FIXTURE_SETUP(barriers)
{
	const char *missing = pr_ibpb_missing() ?: meter_open(&self->meter, meter_best_cpu());

	if (missing)
		SKIP(return, "%s", missing);
	peer_fork(&self->peer);
}

FIXTURE_TEARDOWN(barriers)
{
	meter_close(&self->meter);
}

/* The rate when switching between a task with @flags and a process with none. */
static enum rate rate_with(int flags)
{
	if (!flags)
		return NO_BARRIER;
	return flags == BOTH_WAYS ? EVERY_SWITCH : EVERY_OTHER_SWITCH;
}

TEST_F(barriers, enter_with_enter)
{
	act(ADD_ENTER);
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_OTHER_SWITCH));

	peer_act(&self->peer, ADD_ENTER);
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_SWITCH));
}

/* One barrier serves both flags, which shows that they have opposite directions. */
TEST_F(barriers, leave_with_enter)
{
	act(ADD_LEAVE);
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_OTHER_SWITCH));

	peer_act(&self->peer, ADD_ENTER);
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_OTHER_SWITCH));
}

/* It succeeds even where there is no barrier, and is separate from the standard prctl. */
TEST_F(barriers, stibp_alone_causes_none)
{
	int state = act(SPEC_GET), enabling = act(SPEC_ENABLE);

	EXPECT_EQ(machine.arch == ARCH_X86 ? 0 : -EINVAL, act(ADD_STIBP));
	EXPECT_TRUE(has_flags(NULL, 0));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, NO_BARRIER));

	EXPECT_EQ(state, act(SPEC_GET));
	EXPECT_EQ(enabling, act(SPEC_ENABLE));
}

TEST_F(barriers, standard_prctl_follows_the_suffix)
{
	act(SPEC_DISABLE);
	EXPECT_TRUE(has_flags(NULL, machine.directions));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, rate_with(machine.directions)));

	act(SPEC_ENABLE);
	EXPECT_TRUE(has_flags(NULL, 0));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, NO_BARRIER));
}

static int flags_after_filter(void)
{
	return machine.prctl_mode == MODE_SECCOMP ? machine.directions : 0;
}

static bool sees_rate_after_filter(const struct meter *meter, struct peer *peer)
{
	if (!filters_get_unreported_barriers())
		return meter_sees_cond(meter, peer, rate_with(flags_after_filter()));

	/* A CPU with IBE clear still issues the barrier; another may have none. */
	if (!report_has("IBE clear") && meter_sees(meter, peer, NO_BARRIER))
		return true;
	return meter_sees(meter, peer, rate_with(machine.selected->directions));
}

TEST_F(barriers, seccomp_follows_the_suffix)
{
	ASSERT_EQ(0, act(FILTER_SPEC_ALLOW));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, NO_BARRIER));

	ASSERT_EQ(0, act(FILTER));
	EXPECT_TRUE(has_flags(NULL, flags_after_filter()));
	EXPECT_TRUE(sees_rate_after_filter(&self->meter, &self->peer));
}

TEST_F(barriers, tsync_requests_for_a_thread_with_a_filter)
{
	struct peer thread;

	ASSERT_EQ(0, act(FILTER_SPEC_ALLOW));
	peer_thread(&thread);
	ASSERT_EQ(0, peer_act(&thread, FILTER_TSYNC));

	EXPECT_TRUE(has_flags(NULL, flags_after_filter()));
	EXPECT_TRUE(sees_rate_after_filter(&self->meter, &self->peer));
}

/*
 * Another process runs, then a thread without flags, then its sibling with the
 * enter flag. The last switch needs a barrier although it keeps the mm.
 */
TEST_F(barriers, enter_after_a_sibling_thread)
{
	struct meter *meter = &self->meter;
	struct peer thread;

	peer_thread(&thread);
	peer_act(&thread, ADD_ENTER);
	EXPECT_TRUE(meter_sees(meter, &thread, NO_BARRIER));

	for (int i = 0; i < 20; i++) {
		unsigned long long before = meter_read(meter);

		peer_act(&self->peer, NOTHING);
		peer_act(&thread, NOTHING);
		ASSERT_EQ(meter->has_barrier, meter_read(meter) > before);
	}
}

/* Protection starts with the call, not with the next switch. */
TEST_F(barriers, enter_is_in_force_when_the_call_returns)
{
	unsigned long long before = meter_read(&self->meter);

	peer_act(&self->peer, NOTHING);
	act(ADD_ENTER);
	EXPECT_EQ(self->meter.has_barrier, meter_read(&self->meter) > before);
}

TEST_HARNESS_MAIN
