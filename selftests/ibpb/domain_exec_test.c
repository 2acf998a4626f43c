// SPDX-License-Identifier: GPL-2.0
/*
 * Trust domains and exec. A launcher must not be able to remove a program's
 * protection by starting it in the launcher's own domain.
 */
#include "../kselftest_harness.h"
#include "domain.h"
#include "flags.h"
#include "machine.h"
#include "meter.h"
#include "peer.h"

FIXTURE(exec)
{
	struct meter meter;
	struct peer peer;
	int program;
};

FIXTURE_SETUP(exec)
{
	const char *missing = domain_test_begin(&self->meter);

	if (missing)
		SKIP(return, "%s", missing);
	self->program = peer_open_program();
}

FIXTURE_TEARDOWN(exec)
{
	meter_close(&self->meter);
}

/* Creates a domain with @kind, and has a child execute @program in it. */
static bool launch(struct peer *peer, enum action kind, int program)
{
	if (kind == NEW_DOMAIN_KEEP && act(NO_NEW_PRIVS))
		return false;
	if (act(kind))
		return false;

	peer_fork(peer);
	return !peer_exec(peer, program);
}

TEST_F(exec, quits_by_default)
{
	ASSERT_EQ(0, act(NO_NEW_PRIVS));
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN, self->program));
	EXPECT_TRUE(is_outsider(&self->meter, &self->peer));
	EXPECT_TRUE(has_flags(NULL, INSIDE));
}

TEST_F(exec, keep_needs_no_new_privs)
{
	if (try_prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0))
		SKIP(return, "needs a parent without no_new_privs");

	EXPECT_EQ(-EPERM, act(NEW_DOMAIN_KEEP));
	EXPECT_TRUE(has_flags(NULL, OUTSIDE));
}

TEST_F(exec, keep_lasts)
{
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN_KEEP, self->program));
	EXPECT_TRUE(is_member(&self->meter, &self->peer));

	ASSERT_EQ(0, peer_exec(&self->peer, self->program));
	EXPECT_TRUE(is_member(&self->meter, &self->peer));
}

/* exec makes the program dumpable, but only the prctl quits a domain by doing that. */
TEST_F(exec, keep_lasts_after_a_non_dumpable_launcher)
{
	ASSERT_EQ(0, act(NOT_DUMPABLE));
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN_KEEP, self->program));
	EXPECT_TRUE(is_member(&self->meter, &self->peer));
}

TEST_F(exec, keep_ends_with_the_domain)
{
	ASSERT_EQ(0, act(NO_NEW_PRIVS));
	ASSERT_EQ(0, act(NEW_DOMAIN_KEEP));
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN, self->program));
	EXPECT_TRUE(is_outsider(&self->meter, &self->peer));
}

/* It must make no difference that the launcher has made the same request. */
TEST_F(exec, program_quits_when_it_requests_protection)
{
	static const enum action requests[] = {
		SPEC_DISABLE, SPEC_FORCE_DISABLE, ADD_ENTER, ADD_LEAVE, FILTER,
	};

	act(SPEC_DISABLE);
	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN_KEEP, self->program));
		peer_act(&self->peer, requests[i]);
		EXPECT_TRUE(is_outsider(&self->meter, &self->peer))
			TH_LOG("after request %zu", i);
		peer_stop(&self->peer);
	}
}

TEST_F(exec, program_stays_when_it_requests_only_stibp)
{
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN_KEEP, self->program));
	EXPECT_EQ(machine.arch == ARCH_X86 ? 0 : -EINVAL, peer_act(&self->peer, ADD_STIBP));
	EXPECT_TRUE(is_member(&self->meter, &self->peer));
}

TEST_F(exec, launcher_stays_when_it_requests_protection)
{
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN_KEEP, self->program));
	act(ADD_BOTH);
	act(SPEC_DISABLE);
	EXPECT_TRUE(is_member(&self->meter, &self->peer));
}

TEST_F(exec, program_stays_in_its_own_domain)
{
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN_KEEP, self->program));
	ASSERT_EQ(0, peer_act(&self->peer, NEW_DOMAIN));
	peer_act(&self->peer, ADD_BOTH);

	EXPECT_TRUE(has_flags(&self->peer, INSIDE));
	EXPECT_TRUE(meter_sees_cond(&self->meter, &self->peer, EVERY_SWITCH));
}

/* The launcher cannot speak for a guest. A VMM that has made the domain itself can. */
TEST_F(exec, vmm_quits_only_a_launchers_domain)
{
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN_KEEP, self->program));
	if (peer_act(&self->peer, CREATE_VM))
		SKIP(return, "needs to create a VM with /dev/kvm");
	EXPECT_TRUE(is_outsider(&self->meter, &self->peer));
	peer_stop(&self->peer);

	peer_fork(&self->peer);
	ASSERT_EQ(0, peer_act(&self->peer, CREATE_VM));
	EXPECT_TRUE(is_member(&self->meter, &self->peer));
}

/* An exec is secure when the real and effective IDs differ. */
TEST_F(exec, secure_exec_quits)
{
	ASSERT_EQ(0, act(CHANGE_REAL_GID));
	ASSERT_TRUE(launch(&self->peer, NEW_DOMAIN_KEEP, self->program));
	EXPECT_TRUE(is_outsider(&self->meter, &self->peer));
}

/* The launcher has no privileges, and the program belongs to another user. */
FIXTURE(foreign)
{
	struct meter meter;
	struct peer peer;
	int program;
};

FIXTURE_VARIANT(foreign)
{
	mode_t mode;
	enum action kind;
	int euid;
	enum { STAYS, QUITS } outcome;
};

FIXTURE_VARIANT_ADD(foreign, setuid) { 04755, NEW_DOMAIN, SOMEBODY, QUITS };
FIXTURE_VARIANT_ADD(foreign, setgid) { 02755, NEW_DOMAIN, NOBODY, QUITS };
FIXTURE_VARIANT_ADD(foreign, unreadable_kept) { 0711, NEW_DOMAIN_KEEP, NOBODY, QUITS };
/* Under no_new_privs this one runs as the launcher's user. */
FIXTURE_VARIANT_ADD(foreign, setuid_kept) { 04755, NEW_DOMAIN_KEEP, NOBODY, STAYS };

FIXTURE_SETUP(foreign)
{
	const char *missing = domain_test_begin(&self->meter);

	if (missing)
		SKIP(return, "%s", missing);
	if (try_prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0))
		SKIP(return, "needs a parent without no_new_privs");

	self->program = peer_copy_program(peer_open_program(), variant->mode);
	if (self->program < 0)
		SKIP(return, "needs to make a setuid program in " P_tmpdir);

	ASSERT_EQ(0, act(DROP_ROOT));
	ASSERT_EQ(0, act(DUMPABLE));
}

FIXTURE_TEARDOWN(foreign)
{
	meter_close(&self->meter);
}

TEST_F(foreign, outcome)
{
	ASSERT_TRUE(launch(&self->peer, variant->kind, self->program));
	EXPECT_EQ(variant->euid, peer_act(&self->peer, GET_EUID));
	EXPECT_TRUE(variant->outcome == STAYS ? is_member(&self->meter, &self->peer) :
						is_outsider(&self->meter, &self->peer));
}

TEST_HARNESS_MAIN
