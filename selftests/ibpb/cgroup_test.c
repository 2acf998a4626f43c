// SPDX-License-Identifier: GPL-2.0
/* cgroup.ibpb: its syntax, who may write it, and the enter and leave flags. */
#include <fcntl.h>
#include <sys/stat.h>

#include "../kselftest_harness.h"
#include "cgroup.h"
#include "files.h"
#include "flags.h"
#include "machine.h"
#include "sandbox.h"
#include "uapi.h"

#define ENTER	PR_IBPB_CGROUP_ENTER
#define LEAVE	PR_IBPB_CGROUP_LEAVE

static struct sandbox box;

FIXTURE(cgroup) {};

FIXTURE_SETUP(cgroup)
{
	const char *missing = sandbox_open(&box);

	if (missing)
		SKIP(return, "%s", missing);
}

FIXTURE_TEARDOWN(cgroup)
{
	EXPECT_TRUE(sandbox_close(&box));
}

/* What a cgroup that had "none" reads after a write of @words. */
static const char *after_writing(const char *words)
{
	return result_of_writing(words) ? "none\n" : words;
}

TEST_F(cgroup, reads_only_its_own_words)
{
	EXPECT_STREQ("none\n", cgroup_words(box.root));
	EXPECT_STREQ("none\n", cgroup_words(box.top));

	ASSERT_TRUE(set_words(box.top, "enter domain"));
	EXPECT_STREQ("none\n", cgroup_words(box.a));
	EXPECT_STREQ("none\n", cgroup_words(cgroup_make(box.top, "later")));
}

TEST_F(cgroup, write_replaces_all_words)
{
	static const struct {
		const char *written, *read;
	} writes[] = {
		{ "enter", "enter\n" },
		{ "leave\n", "leave\n" },
		{ "domain", "domain\n" },
		{ "leave,enter", "enter leave\n" },
		{ "child-domains", "child-domains\n" },
		{ " child-domains, domain  leave,,enter ", "enter leave domain child-domains\n" },
		{ "no-domain child-domains", "child-domains no-domain\n" },
		{ "auto-domains", "auto-domains\n" },
		{ "auto-domains,child-domains leave", "leave child-domains auto-domains\n" },
		{ "enter enter", "enter\n" },
		{ "no-domain", "no-domain\n" },
		{ "none", "none\n" },
	};
	const char *want = "none\n";

	for (size_t i = 0; i < ARRAY_SIZE(writes); i++) {
		EXPECT_TRUE(set_words(box.top, writes[i].written));
		if (!result_of_writing(writes[i].written))
			want = writes[i].read;
		EXPECT_STREQ(want, cgroup_words(box.top));
	}
}

/* EINVAL takes precedence over ENXIO, and over EPERM for a missing barrier. */
TEST_F(cgroup, bad_words_change_nothing)
{
	static const char * const bad[] = {
		"\n", " , ", "1", "Enter", "ente", "enters", "enterleave", "enter;leave",
		"+enter", "enter bogus", "bogus enter", "child-domain", "child_domains",
		"none enter", "domain,none", "domain no-domain", "no-domain leave domain",
		"auto", "auto-domain", "domains", "auto-domains none", "auto-domains domain",
		"no-domain auto-domains", "STIBP", "stibp none", "stibp domain no-domain",
	};
	struct peer *peer = spawn(&box, NULL, BY_FORK, box.top);

	ASSERT_TRUE(set_words(box.top, "child-domains"));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(-EINVAL, cgroup_write(box.top, "cgroup.ibpb", bad[i]))
			TH_LOG("with \"%s\"", bad[i]);
		EXPECT_STREQ(after_writing("child-domains\n"), cgroup_words(box.top));
	}
	EXPECT_TRUE(has_flags(peer, 0));
}

TEST_F(cgroup, removed_cgroup_takes_no_write)
{
	int file = openat(box.b, "cgroup.ibpb", O_WRONLY);

	ASSERT_TRUE(set_words(box.b, "leave"));
	ASSERT_EQ(0, unlinkat(box.top, "b", AT_REMOVEDIR));
	EXPECT_EQ(-1, write(file, "domain", 6));
	EXPECT_EQ(ENODEV, errno);
	EXPECT_STREQ("none\n", cgroup_words(cgroup_make(box.top, "b")));
}

static int write_to(int file, const char *words)
{
	return write(file, words, strlen(words)) < 0 ? -errno : 0;
}

TEST_F(cgroup, opener_needs_cap_sys_admin)
{
	int by_admin = openat(box.top, "cgroup.ibpb", O_WRONLY), by_owner;

	ASSERT_EQ(0, fchown(by_admin, NOBODY, NOBODY));
	ASSERT_EQ(0, act(CHANGE_EUID));
	by_owner = openat(box.top, "cgroup.ibpb", O_WRONLY);
	EXPECT_EQ(result_of_writing("domain"), write_to(by_admin, "domain"));
	ASSERT_EQ(0, seteuid(0));

	/* This EPERM takes precedence over all other errors. */
	EXPECT_EQ(-EPERM, write_to(by_owner, "enter"));
	EXPECT_EQ(-EPERM, write_to(by_owner, "none"));
	EXPECT_EQ(-EPERM, write_to(by_owner, "domain"));
	EXPECT_EQ(-EPERM, write_to(by_owner, "bogus"));
	EXPECT_STREQ(after_writing("domain\n"), cgroup_words(box.top));
}

/* Has a child call @prepare and then write. Returns its errno, or -1 if @prepare fails. */
static int error_in_child(int (*prepare)(void))
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(prepare() ? -1 : -cgroup_write(box.top, "cgroup.ibpb", "domain"));
	if (waitpid(child, &status, 0) != child || !WIFEXITED(status))
		return -1;
	return (signed char)WEXITSTATUS(status);
}

static int drop_capabilities(void)
{
	return act(DROP_CAPABILITIES);
}

TEST_F(cgroup, root_without_capabilities_is_refused)
{
	EXPECT_EQ(EPERM, error_in_child(drop_capabilities));
	EXPECT_STREQ("none\n", cgroup_words(box.top));
}

static int enter_user_namespace(void)
{
	return unshare(CLONE_NEWUSER);
}

/* The child still owns the file, and has every capability in its namespace. */
TEST_F(cgroup, user_namespace_is_refused)
{
	int error = error_in_child(enter_user_namespace);

	if (error < 0)
		SKIP(return, "needs user namespaces");
	EXPECT_EQ(EPERM, error);
	EXPECT_STREQ("none\n", cgroup_words(box.top));
}

TEST_F(cgroup, write_reaches_running_tasks)
{
	struct peer *inside = spawn(&box, NULL, BY_FORK, box.a);
	struct peer *thread = spawn(&box, inside, BY_THREAD, SAME_CGROUP);
	struct peer *outside = spawn(&box, NULL, BY_FORK, box.b);
	static const struct {
		const char *words;
		int flags;
		enum rate rate;
	} steps[] = {
		{ "enter", ENTER, EVERY_OTHER_SWITCH },
		{ "enter leave", ENTER | LEAVE, EVERY_SWITCH },
		{ "leave", LEAVE, EVERY_OTHER_SWITCH },
		{ "none", 0, NO_BARRIER },
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		ASSERT_TRUE(set_words(box.a, steps[i].words));
		EXPECT_TRUE(has_flags(inside, steps[i].flags));
		EXPECT_TRUE(has_flags(thread, steps[i].flags));
		EXPECT_TRUE(has_flags(outside, 0));
		EXPECT_TRUE(has_rate(&box, thread, outside, steps[i].rate));
	}
}

TEST_F(cgroup, flags_add_up_downwards)
{
	struct peer *above = spawn(&box, NULL, BY_FORK, box.top);
	struct peer *below = spawn(&box, NULL, BY_FORK, box.a1);

	ASSERT_TRUE(set_words(box.top, "enter"));
	ASSERT_TRUE(set_words(box.a, "leave"));
	ASSERT_TRUE(set_words(box.a1, "no-domain"));
	EXPECT_TRUE(has_flags(above, ENTER));
	EXPECT_TRUE(has_flags(below, ENTER | LEAVE));
	EXPECT_TRUE(has_flags(spawn(&box, NULL, BY_FORK, cgroup_make(box.a, "later")),
			      ENTER | LEAVE));

	ASSERT_TRUE(set_words(box.a1, "none"));
	EXPECT_TRUE(has_flags(below, ENTER | LEAVE));
	ASSERT_TRUE(set_words(box.top, "none"));
	EXPECT_TRUE(has_flags(below, LEAVE));
}

/* No ASSERT here: the root must get its old setting back. */
TEST_F(cgroup, root_covers_every_task)
{
	struct peer *first = spawn(&box, NULL, BY_FORK, box.a1);
	struct peer *second = spawn(&box, NULL, BY_FORK, box.a1);

	EXPECT_TRUE(set_words(box.root, "enter leave"));
	EXPECT_STREQ(after_writing("enter leave\n"), cgroup_words(box.root));
	EXPECT_TRUE(has_flags(NULL, ENTER | LEAVE));
	EXPECT_TRUE(has_rate(&box, first, second, EVERY_SWITCH));

	EXPECT_TRUE(set_words(box.root, "none"));
	EXPECT_TRUE(has_flags(NULL, 0));
	EXPECT_TRUE(has_rate(&box, first, second, NO_BARRIER));
}

TEST_F(cgroup, move_replaces_the_flags)
{
	struct peer *peer = spawn(&box, NULL, BY_FORK, box.top);
	struct peer *thread = spawn(&box, peer, BY_THREAD, SAME_CGROUP);
	struct peer *other = spawn(&box, NULL, BY_FORK, box.top);

	ASSERT_TRUE(set_words(box.a, "enter leave"));
	ASSERT_TRUE(set_words(box.b, "leave"));

	ASSERT_EQ(0, cgroup_move(box.a, "cgroup.procs", peer));
	EXPECT_TRUE(has_flags(peer, ENTER | LEAVE));
	EXPECT_TRUE(has_rate(&box, thread, other, EVERY_SWITCH));

	ASSERT_EQ(0, cgroup_move(box.b, "cgroup.procs", thread));
	EXPECT_TRUE(has_flags(peer, LEAVE));
	EXPECT_TRUE(has_flags(thread, LEAVE));

	ASSERT_EQ(0, cgroup_move(box.top, "cgroup.procs", peer));
	EXPECT_TRUE(has_flags(thread, 0));
	EXPECT_TRUE(has_rate(&box, thread, other, NO_BARRIER));
}

TEST_F(cgroup, child_has_the_flags_of_its_cgroup)
{
	struct peer *parent, *child;

	ASSERT_TRUE(set_words(box.a, "enter"));
	ASSERT_TRUE(set_words(box.b, "leave"));
	parent = start(&box, box.a);

	EXPECT_TRUE(has_flags(parent, ENTER));
	EXPECT_TRUE(has_flags(spawn(&box, parent, BY_FORK, SAME_CGROUP), ENTER));
	EXPECT_TRUE(has_flags(spawn(&box, parent, BY_THREAD, SAME_CGROUP), ENTER));
	EXPECT_TRUE(has_flags(spawn(&box, parent, BY_FORK, box.top), 0));

	child = spawn(&box, parent, BY_VFORK, box.b);
	EXPECT_TRUE(has_flags(child, LEAVE));
	ASSERT_EQ(0, peer_exec(child, box.program));
	EXPECT_TRUE(has_flags(child, LEAVE));
	EXPECT_TRUE(has_flags(parent, ENTER));
}

TEST_F(cgroup, flags_go_by_thread)
{
	struct peer *peer, *thread;

	ASSERT_EQ(0, cgroup_write(box.a1, "cgroup.type", "threaded"));
	ASSERT_TRUE(set_words(box.a1, "enter"));
	peer = spawn(&box, NULL, BY_FORK, box.a);
	thread = spawn(&box, peer, BY_THREAD, SAME_CGROUP);

	ASSERT_EQ(0, cgroup_move(box.a1, "cgroup.threads", thread));
	EXPECT_TRUE(has_flags(peer, 0));
	EXPECT_TRUE(has_flags(thread, ENTER));

	ASSERT_TRUE(set_words(box.a, "leave"));
	EXPECT_TRUE(has_flags(peer, LEAVE));
	EXPECT_TRUE(has_flags(thread, ENTER | LEAVE));

	ASSERT_EQ(0, cgroup_move(box.a, "cgroup.threads", thread));
	EXPECT_TRUE(has_flags(thread, LEAVE));
}

TEST_F(cgroup, own_flags_are_apart)
{
	struct peer *peer = spawn(&box, NULL, BY_FORK, box.a);
	struct peer *other = spawn(&box, NULL, BY_FORK, box.b);

	ASSERT_TRUE(set_words(box.a, "enter leave"));
	EXPECT_EQ(result_of_writing("enter"), peer_act(peer, ADD_ENTER));
	EXPECT_TRUE(has_flags(peer, PR_IBPB_ON_ENTER | ENTER | LEAVE));

	ASSERT_TRUE(set_words(box.a, "none"));
	EXPECT_TRUE(has_flags(peer, PR_IBPB_ON_ENTER));
	EXPECT_TRUE(has_rate(&box, peer, other, EVERY_OTHER_SWITCH));
}

TEST_F(cgroup, standard_prctl_ignores_the_flags)
{
	struct peer *peer = spawn(&box, NULL, BY_FORK, box.a);
	struct peer *other = spawn(&box, NULL, BY_FORK, box.b);
	int state = peer_act(peer, SPEC_GET);
	char line[64];

	snprintf(line, sizeof(line), "%s", status_field(peer->tid, "SpeculationIndirectBranch"));
	ASSERT_TRUE(set_words(box.a, "enter leave"));
	EXPECT_EQ(state, peer_act(peer, SPEC_GET));
	EXPECT_STREQ(line, status_field(peer->tid, "SpeculationIndirectBranch"));

	/* Nor can it take them away. */
	EXPECT_EQ(peer_act(other, SPEC_ENABLE), peer_act(peer, SPEC_ENABLE));
	EXPECT_TRUE(has_flags(peer, ENTER | LEAVE));
	EXPECT_TRUE(has_rate(&box, peer, other, EVERY_SWITCH));
}

TEST_HARNESS_MAIN
