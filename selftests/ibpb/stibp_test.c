// SPDX-License-Identifier: GPL-2.0
/*
 * The word stibp, in cgroup.ibpb and in /proc/PID/status. User space cannot see
 * the MSR, so this checks what the kernel accepts and what it reports.
 */
#include "../kselftest_harness.h"
#include "cgroup.h"
#include "files.h"
#include "flags.h"
#include "machine.h"
#include "members.h"
#include "uapi.h"

static enum { REFUSED, FREE, ON_REQUEST } stibp;

/* SMT that is only switched off can come back without a reboot. */
static bool smt_is_possible(void)
{
	char control[32];

	read_file(CPU_DIR "/smt/control", control, sizeof(control));
	return !starts_with(control, "not") && !starts_with(control, "forceoff");
}

/* Unlike AMD's automatic IBRS, this covers user code. */
static bool has_enhanced_ibrs(void)
{
	char cpuinfo[256];

	read_file("/proc/cpuinfo", cpuinfo, sizeof(cpuinfo));
	return report_has("Enhanced") && !strstr(cpuinfo, "AuthenticAMD") &&
	       !strstr(cpuinfo, "HygonGenuine");
}

static const char *find_stibp(void)
{
	if (machine.arch != ARCH_X86)
		stibp = REFUSED;
	else if (machine.mode == MODE_UNNEEDED || !smt_is_possible() || has_enhanced_ibrs() ||
		 report_has("STIBP: forced") || report_has("STIBP: always-on"))
		stibp = FREE;
	else if (!report_has("eBPF"))
		stibp = report_has("STIBP: disabled") ? REFUSED : ON_REQUEST;
	else
		return "needs a spectre_v2 line that describes STIBP";

	return NULL;
}

static int result_of_stibp(void)
{
	return result_of_writing("none") ?: stibp == REFUSED ? -EPERM : 0;
}

static bool writes_stibp(int cgroup)
{
	int seen = cgroup_write(cgroup, "cgroup.ibpb", "stibp");

	if (seen != result_of_stibp())
		ksft_print_msg("writing \"stibp\" gave %d, not %d\n", seen, result_of_stibp());
	return seen == result_of_stibp();
}

static bool line_shows_stibp(struct peer *peer)
{
	return strstr(status_field(peer->tid, "IBPB"), "stibp");
}

/* Checks PR_IBPB_GET and /proc/PID/status. Where the word is refused, no task has it. */
static bool has_stibp(struct peer *peer, bool from_cgroup)
{
	bool want = from_cgroup && !result_of_stibp();
	int flags = peer_act(peer, IBPB_GET);

	if (want == (flags > 0 && flags & PR_IBPB_CGROUP_STIBP) && want == line_shows_stibp(peer))
		return true;

	ksft_print_msg("flags are %d \"%s\", and should %s stibp\n", flags,
		       status_field(peer->tid, "IBPB"), want ? "have" : "lack");
	return false;
}

FIXTURE(word) {};

FIXTURE_SETUP(word)
{
	const char *missing = find_stibp() ?: sandbox_open(&box);

	if (missing)
		SKIP(return, "%s", missing);
}

FIXTURE_TEARDOWN(word)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(word, is_accepted_only_where_it_holds)
{
	static const char * const names[] = { "refused", "free", "on request" };
	const char *before = result_of_writing("domain") ? "none\n" : "domain\n";
	int result = result_of_stibp();

	TH_LOG("stibp is %s", names[stibp]);
	ASSERT_TRUE(set_words(box.a, "domain"));
	EXPECT_EQ(result, cgroup_write(box.a, "cgroup.ibpb", "stibp,auto-domains child-domains"));
	EXPECT_STREQ(result ? before : "child-domains auto-domains stibp\n", cgroup_words(box.a));
}

TEST_F(word, write_reaches_running_tasks)
{
	struct peer *inside = start(&box, box.a1), *thread = thread_of(inside);
	struct peer *outside = start(&box, box.b);

	ASSERT_TRUE(writes_stibp(box.a));
	ASSERT_TRUE(set_words(box.a1, "no-domain"));
	EXPECT_TRUE(has_stibp(inside, true));
	EXPECT_TRUE(has_stibp(thread, true));
	EXPECT_TRUE(has_stibp(outside, false));

	/* It requests no barrier. */
	EXPECT_TRUE(has_rate(&box, inside, outside, NO_BARRIER));

	ASSERT_TRUE(set_words(box.a, "none"));
	EXPECT_TRUE(has_stibp(inside, false));
	EXPECT_TRUE(has_stibp(thread, false));
}

TEST_F(word, follows_the_cgroup)
{
	struct peer *peer = start(&box, box.b), *thread = thread_of(peer);

	ASSERT_TRUE(writes_stibp(box.a));
	EXPECT_TRUE(has_stibp(start(&box, box.a), true));

	ASSERT_TRUE(move(peer, box.a));
	EXPECT_TRUE(has_stibp(thread, true));
	EXPECT_TRUE(has_stibp(fork_from(peer), true));
	EXPECT_TRUE(has_stibp(spawn(&box, peer, BY_FORK, box.b), false));

	ASSERT_TRUE(move(peer, box.b));
	EXPECT_TRUE(has_stibp(thread, false));
}

TEST_F(word, standard_prctl_cannot_clear_it)
{
	struct peer *peer = start(&box, box.a);
	int state = peer_act(peer, SPEC_GET);

	ASSERT_TRUE(writes_stibp(box.a));
	EXPECT_EQ(state, peer_act(peer, SPEC_GET));

	peer_act(peer, SPEC_DISABLE);
	peer_act(peer, SPEC_ENABLE);
	EXPECT_TRUE(has_stibp(peer, true));
}

/* The line also shows a task's own request, which PR_IBPB_GET does not. */
TEST_F(word, own_request_is_apart)
{
	struct peer *added = start(&box, box.a), *disabled = start(&box, box.a);
	bool shown = stibp == ON_REQUEST && machine.policy_in_use;

	ASSERT_TRUE(writes_stibp(box.a));
	peer_act(added, ADD_STIBP);
	peer_act(disabled, SPEC_DISABLE);
	ASSERT_TRUE(set_words(box.a, "none"));

	EXPECT_EQ(shown, line_shows_stibp(added));
	EXPECT_EQ(shown, line_shows_stibp(disabled));
	EXPECT_TRUE(has_flags(added, 0));

	peer_act(added, SPEC_ENABLE);
	peer_act(disabled, SPEC_ENABLE);
	EXPECT_EQ(shown, line_shows_stibp(added));
	EXPECT_TRUE(has_stibp(disabled, false));
}

static void stays_in(struct __test_metadata *_metadata, const char *words)
{
	struct peer *member, *child;
	unsigned long long number;

	ASSERT_TRUE(set_words(box.top, words));
	member = start(&box, box.a);
	number = domain_number(member);

	ASSERT_TRUE(writes_stibp(box.a));
	child = fork_from(member);
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(has_stibp(child, true));
	EXPECT_EQ(number, domain_number(child));
	EXPECT_TRUE(has_rate(&box, member, child, INSIDE_A_DOMAIN));

	if (is_conditional(machine.mode) && !result_of_stibp())
		EXPECT_STREQ("enter leave domain stibp", status_field(child->tid, "IBPB"));
}

TEST_F(word, task_stays_in_a_named_domain)
{
	stays_in(_metadata, "enter leave domain");
}

TEST_F(word, task_stays_in_an_automatic_domain)
{
	stays_in(_metadata, "enter leave auto-domains");
}

TEST_HARNESS_MAIN
