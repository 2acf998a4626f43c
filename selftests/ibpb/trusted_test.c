// SPDX-License-Identifier: GPL-2.0
/*
 * spectre_bhb=cond and the word trusted. User space cannot see the vectors, so this
 * checks what the kernel accepts and whom it reports as trusted. Where the word
 * must be refused, the same cases check that nobody is.
 *
 *	top
 *	 +- a		domain trusted, or only domain where that is refused
 *	 |  +- a1
 *	 |  `- a2
 *	 `- b
 */
#include <fcntl.h>
#include <signal.h>

#include "../kselftest_harness.h"
#include "cgroup.h"
#include "files.h"
#include "flags.h"
#include "machine.h"
#include "members.h"
#include "uapi.h"

#define BHB_MODE_FILE	CPU_DIR "/bhb_mode"
#define BHB_METHOD_FILE	CPU_DIR "/bhb_method"
#define MEMBER_FLAGS	(PR_IBPB_CGROUP_DOMAIN | PR_IBPB_CGROUP_TRUSTED)

static bool mode_is_cond(void)
{
	return !access(BHB_MODE_FILE, F_OK) && machine.cmdline.bhb_cond &&
	       !machine.cmdline.bhb_off && machine.selected &&
	       is_conditional(machine.selected->mode);
}

static bool is_locked_down(void)
{
	char levels[64];

	return !read_file("/sys/kernel/security/lockdown", levels, sizeof(levels)) &&
	       !strstr(levels, "[none]");
}

static int result_of_granting(void)
{
	return result_of_writing("none") ?: mode_is_cond() && !is_locked_down() ? 0 : -EPERM;
}

static bool grant(int cgroup, const char *words)
{
	int seen = cgroup_write(cgroup, "cgroup.ibpb", words);

	if (seen != result_of_granting())
		ksft_print_msg("writing \"%s\" gave %d, not %d\n", words, seen,
			       result_of_granting());
	return seen == result_of_granting();
}

/* Checks PR_IBPB_GET and /proc/PID/status. */
static bool has_trust(struct peer *peer, bool is_member)
{
	int flags = peer_act(peer, IBPB_GET);
	unsigned long long number = domain_number(peer);
	const char *line = status_field(peer->tid, "IBPB"), *end = strstr(line, "domain");

	if (is_member && !result_of_granting()) {
		if (flags > 0 && (flags & MEMBER_FLAGS) == MEMBER_FLAGS && number &&
		    end && !strcmp(end, "domain trusted"))
			return true;
	} else if ((flags < 0 || !(flags & PR_IBPB_CGROUP_TRUSTED)) && !strstr(line, "trusted")) {
		return true;
	}

	ksft_print_msg("flags are %d \"%s\" in domain %llu\n", flags, line, number);
	return false;
}

static bool trusted(struct peer *peer)
{
	return has_trust(peer, true);
}

static bool untrusted(struct peer *peer)
{
	return has_trust(peer, false);
}

TEST(report_agrees_with_command_line)
{
	const char *field = strstr(machine.report, "; BHB: conditional");
	bool is_off = machine.cmdline.bhb_off && !report_has(", BHB");
	const char *want = is_off ? "off\n" : mode_is_cond() ? "cond\n" : "on\n";
	char mode[16];

	EXPECT_EQ(mode_is_cond() && report_has(", BHB"), !!field);
	if (field && machine.ibpb_field[0])
		EXPECT_TRUE(field < strstr(machine.report, "; IBPB: "));

	if (!read_file(BHB_MODE_FILE, mode, sizeof(mode)))
		EXPECT_STREQ(want, mode);
}

TEST(method_agrees_with_report)
{
	char method[64], *rest, *word;
	bool has_file = !read_file(BHB_METHOD_FILE, method, sizeof(method));

	if (!machine.has_policy && !has_file)
		SKIP(return, "needs a kernel with CONFIG_IBPB_POLICY");

	ASSERT_EQ(machine.arch == ARCH_ARM64, has_file);
	if (!has_file)
		return;

	method[strcspn(method, "\n")] = '\0';
	TH_LOG("bhb_method: %s", method);
	if (!strcmp(method, "none")) {
		EXPECT_FALSE(report_has(", BHB"));
		return;
	}

	EXPECT_STRNE("Not affected", machine.report);
	for (rest = method; (word = strsep(&rest, " "));) {
		EXPECT_TRUE(!strcmp(word, "loop") || !strcmp(word, "firmware") ||
			    !strcmp(word, "ecbhb") || !strcmp(word, "clrbhb"));
	}
}

FIXTURE(trust)
{
	struct peer *member;	/* executed a program in "a" before the grant */
};

FIXTURE_SETUP(trust)
{
	const char *missing = sandbox_open(&box);

	if (missing)
		SKIP(return, "%s", missing);

	self->member = start(&box, box.a);
	EXPECT_TRUE(set_words(box.a, "domain"));
	EXPECT_TRUE(grant(box.a, "domain trusted"));
}

FIXTURE_TEARDOWN(trust)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(trust, is_valid_only_beside_domain_and_below_the_root)
{
	static const char * const invalid[] = {
		"trusted", "enter trusted", "child-domains trusted", "auto-domains trusted",
		"no-domain trusted", "none trusted",
	};

	for (size_t i = 0; i < ARRAY_SIZE(invalid); i++)
		EXPECT_EQ(-EINVAL, cgroup_write(box.b, "cgroup.ibpb", invalid[i]));

	/* The root of a cgroup namespace has this file, and would take the grant. */
	if (faccessat(box.root, "cgroup.type", F_OK, 0)) {
		EXPECT_EQ(-EINVAL, cgroup_write(box.root, "cgroup.ibpb", "domain trusted"));
		EXPECT_TRUE(set_words(box.root, "none"));
	}

	ASSERT_TRUE(grant(box.b, "trusted,domain"));
	EXPECT_STREQ(result_of_granting() ? "none\n" : "domain trusted\n", cgroup_words(box.b));
}

TEST_F(trust, goes_to_members_only)
{
	EXPECT_TRUE(trusted(self->member));
	EXPECT_TRUE(trusted(thread_of(self->member)));
	EXPECT_TRUE(trusted(fork_from(self->member)));
	EXPECT_TRUE(trusted(start(&box, box.a1)));
	EXPECT_TRUE(untrusted(start(&box, box.b)));
	EXPECT_TRUE(untrusted(start(&box, box.top)));
}

TEST_F(trust, setting_and_clearing_make_new_domains)
{
	unsigned long long number = domain_number(self->member);
	struct peer *thread = thread_of(self->member);

	ASSERT_TRUE(grant(box.a, "domain trusted"));
	EXPECT_EQ(number, domain_number(self->member));

	ASSERT_TRUE(set_words(box.a, "domain"));
	EXPECT_TRUE(untrusted(self->member));
	EXPECT_TRUE(untrusted(thread));

	ASSERT_TRUE(grant(box.a, "domain trusted"));
	EXPECT_TRUE(trusted(thread));
	EXPECT_EQ(!result_of_granting(), number != domain_number(self->member));

	ASSERT_TRUE(set_words(box.a, "none"));
	EXPECT_TRUE(untrusted(thread));
}

TEST_F(trust, stops_at_a_nested_domain)
{
	static const char * const words[] = { "domain", "no-domain", "auto-domains" };
	struct peer *nested = start(&box, box.a1);

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		ASSERT_TRUE(set_words(box.a1, words[i]));
		EXPECT_TRUE(untrusted(nested));
		ASSERT_TRUE(execs(nested));
		EXPECT_TRUE(untrusted(nested));
	}

	ASSERT_TRUE(grant(box.a, "domain child-domains trusted"));
	EXPECT_TRUE(untrusted(start(&box, box.a2)));
	EXPECT_TRUE(trusted(self->member));
}

TEST_F(trust, comes_with_an_exec_and_goes_with_a_move)
{
	struct peer *moved = start(&box, box.b);

	ASSERT_TRUE(move(moved, box.a));
	EXPECT_TRUE(untrusted(moved));
	EXPECT_TRUE(untrusted(fork_from(moved)));
	ASSERT_TRUE(execs(moved));
	EXPECT_TRUE(trusted(moved));

	EXPECT_TRUE(untrusted(spawn(&box, moved, BY_FORK, box.b)));
	ASSERT_TRUE(move(moved, box.b));
	EXPECT_TRUE(untrusted(moved));
}

TEST_F(trust, survives_a_change_of_user_and_a_filter)
{
	bool filters_request = machine.selected && machine.selected->mode == MODE_SECCOMP;

	ASSERT_EQ(0, peer_act(self->member, DROP_ROOT));
	EXPECT_TRUE(trusted(self->member));
	ASSERT_EQ(0, peer_act(self->member, FILTER));
	EXPECT_TRUE(has_trust(self->member, !filters_request));
}

TEST_F(trust, ends_with_a_request)
{
	peer_act(self->member, QUIT_DOMAIN);
	EXPECT_TRUE(untrusted(self->member));
	ASSERT_TRUE(execs(self->member));
	EXPECT_TRUE(untrusted(self->member));
}

TEST_F(trust, ends_with_a_privileged_exec)
{
	if (try_prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0))
		SKIP(return, "needs a parent without no_new_privs");

	/* Root gets its capabilities back from any program. */
	ASSERT_EQ(0, peer_act(self->member, DROP_CAPABILITIES));
	ASSERT_TRUE(execs(self->member));
	EXPECT_TRUE(untrusted(self->member));
}

/* Lets @owner move and clone processes anywhere below the top. */
static bool delegate_to(uid_t owner)
{
	const int cgroups[] = { box.top, box.a, box.a1, box.a2, box.b };

	for (size_t i = 0; i < ARRAY_SIZE(cgroups); i++) {
		if (fchownat(cgroups[i], "cgroup.procs", owner, owner, 0))
			return false;
	}
	return true;
}

static bool owner_moves(struct peer *peer, int cgroup)
{
	bool moved = !act(CHANGE_EUID) && move(peer, cgroup);

	return !seteuid(0) && moved;
}

TEST_F(trust, only_the_administrator_moves_a_process_in)
{
	struct peer *outsider = start(&box, box.b), *nested = start(&box, box.a2), *child;

	ASSERT_TRUE(set_words(box.a2, "domain"));
	ASSERT_TRUE(delegate_to(NOBODY));
	ASSERT_TRUE(owner_moves(outsider, box.a) && execs(outsider));
	EXPECT_TRUE(untrusted(outsider));
	ASSERT_TRUE(owner_moves(nested, box.a) && execs(nested));
	EXPECT_TRUE(untrusted(nested));

	/* Nor does a fork, a second move or a new grant let it in. */
	child = fork_from(outsider);
	ASSERT_TRUE(owner_moves(child, box.a1) && execs(child));
	ASSERT_TRUE(set_words(box.a, "domain") && grant(box.a, "domain trusted"));
	EXPECT_TRUE(untrusted(child));

	/* The owner may still arrange the members. */
	ASSERT_TRUE(owner_moves(self->member, box.a1) && execs(self->member));
	EXPECT_TRUE(trusted(self->member));

	ASSERT_TRUE(delegate_to(0));
	ASSERT_TRUE(move(outsider, box.a1) && execs(outsider));
	EXPECT_TRUE(trusted(outsider));
}

TEST_F(trust, only_the_administrator_clones_a_process_in)
{
	struct peer *outsider = start(&box, box.b), *child;

	ASSERT_TRUE(delegate_to(NOBODY));
	ASSERT_EQ(0, peer_act(outsider, DROP_ROOT));
	child = spawn(&box, outsider, BY_FORK, box.a);
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(untrusted(child));
	child = spawn(&box, outsider, BY_VFORK, box.a);
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(untrusted(child));

	ASSERT_EQ(0, peer_act(self->member, DROP_ROOT));
	child = spawn(&box, self->member, BY_VFORK, box.a1);
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(trusted(child));
}

/* A leader that has exited stays in its cgroup, and must not vouch for its threads. */
TEST_F(trust, dead_leader_does_not_hold_the_door)
{
	struct peer *leader = fork_from(self->member), *thread = thread_of(leader), *child;

	peer_exit_thread(leader);
	while (status_field(leader->tid, "State")[0] != 'Z')
		usleep(1000);

	EXPECT_TRUE(move(thread, box.b));
	EXPECT_TRUE(untrusted(thread));
	EXPECT_TRUE(delegate_to(NOBODY) && owner_moves(thread, box.a));
	child = fork_from(thread);
	EXPECT_TRUE(execs(child));
	EXPECT_TRUE(untrusted(child));

	/* On some kernels, cgroup.kill signals only the leader. */
	EXPECT_EQ(0, kill(leader->tid, SIGKILL));
}

TEST_HARNESS_MAIN
