// SPDX-License-Identifier: GPL-2.0
/*
 * The trust domains of cgroup.ibpb: who gets in, who stays, and who is kept out.
 *
 *	top		enter leave
 *	 +- a		domain, unless the test changes that
 *	 |  +- a1
 *	 |  `- a2
 *	 `- b
 *
 * Every switch between two peers has a barrier, unless they are in one domain.
 */
#include <endian.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "../kselftest_harness.h"
#include "cgroup.h"
#include "files.h"
#include "flags.h"
#include "members.h"
#include "uapi.h"

/* Clears the word and sets it again, which creates another domain. */
static bool renew_domain(int cgroup)
{
	return set_words(cgroup, "none") && set_words(cgroup, "domain");
}

static void set_up(struct __test_metadata *_metadata, struct peer **member)
{
	const char *missing = sandbox_open(&box);

	if (missing)
		SKIP(return, "%s", missing);

	EXPECT_TRUE(set_words(box.top, "enter leave"));
	EXPECT_TRUE(set_words(box.a, "domain"));
	*member = start(&box, box.a);
}

FIXTURE(domain)
{
	struct peer *member;	/* has executed a program in "a" */
};

FIXTURE_SETUP(domain)
{
	set_up(_metadata, &self->member);
}

FIXTURE_TEARDOWN(domain)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(domain, entered_by_exec)
{
	EXPECT_TRUE(together(self->member, start(&box, box.a1)));
	EXPECT_TRUE(alone(start(&box, box.b), self->member));
}

TEST_F(domain, entered_by_fork)
{
	struct peer *child = fork_from(self->member);

	EXPECT_TRUE(together(self->member, child));
	EXPECT_TRUE(together(self->member, fork_from(thread_of(child))));
}

TEST_F(domain, entered_by_the_write)
{
	struct peer *parent = start(&box, box.b), *child = fork_from(parent);

	EXPECT_TRUE(alone(child, parent));
	ASSERT_TRUE(set_words(box.b, "domain"));
	EXPECT_TRUE(together(child, parent));
	EXPECT_TRUE(in_two_domains(child, self->member));
}

TEST_F(domain, gives_no_flags)
{
	struct peer *other = spawn(&box, NULL, BY_FORK, box.b);

	ASSERT_TRUE(set_words(box.top, "none"));
	EXPECT_TRUE(has_flags(self->member, PR_IBPB_CGROUP_DOMAIN));
	EXPECT_TRUE(has_rate(&box, self->member, other, NO_BARRIER));
}

/* A new identity would leave out the member that has moved. */
TEST_F(domain, survives_a_second_write)
{
	struct peer *moved = fork_from(self->member);

	ASSERT_TRUE(move(moved, box.a1));
	ASSERT_TRUE(set_words(box.a, "domain"));
	ASSERT_TRUE(set_words(box.a, "domain enter"));
	ASSERT_TRUE(set_words(box.top, "enter leave domain"));
	EXPECT_TRUE(together(moved, self->member));
}

TEST_F(domain, number_lasts_as_long_as_the_word)
{
	unsigned long long number = domain_number(self->member);
	struct peer *own = fork_from(self->member);

	ASSERT_TRUE(set_words(box.a, "domain child-domains"));
	ASSERT_TRUE(execs(self->member));
	EXPECT_EQ(number, domain_number(self->member));

	peer_act(own, NEW_DOMAIN);
	EXPECT_TRUE(have_two_numbers(own, self->member));

	ASSERT_TRUE(renew_domain(box.a));
	EXPECT_TRUE(is_in(self->member));
	EXPECT_TRUE(!number || number != domain_number(self->member));
}

TEST_F(domain, ends_with_its_word)
{
	struct peer *child = fork_from(self->member), *above;

	ASSERT_TRUE(set_words(box.top, "enter leave domain"));
	above = start(&box, box.top);
	EXPECT_TRUE(in_two_domains(above, child));

	/* The domain above is older than this write, so only an exec leads into it. */
	ASSERT_TRUE(set_words(box.a, "none"));
	EXPECT_TRUE(alone(child, self->member));
	EXPECT_TRUE(alone(fork_from(child), above));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(together(child, above));
}

TEST_F(domain, nearest_word_decides)
{
	struct peer *first = start(&box, box.a1), *second = fork_from(first);

	ASSERT_TRUE(set_words(box.a1, "domain"));
	EXPECT_TRUE(together(first, second));
	EXPECT_TRUE(in_two_domains(first, self->member));

	ASSERT_TRUE(set_words(box.a1, "no-domain"));
	EXPECT_TRUE(alone(first, second));
	ASSERT_TRUE(execs(first));
	EXPECT_TRUE(alone(first, self->member));

	ASSERT_TRUE(set_words(box.top, "enter leave no-domain"));
	EXPECT_TRUE(is_in(self->member));
}

TEST_F(domain, child_domains)
{
	struct peer *first = start(&box, box.a1), *second = start(&box, box.a2);

	ASSERT_TRUE(set_words(box.a, "child-domains"));
	EXPECT_TRUE(in_two_domains(first, second));
	EXPECT_TRUE(together(first, start(&box, cgroup_make(box.a1, "below"))));
	EXPECT_TRUE(in_two_domains(first, start(&box, cgroup_make(box.a, "later"))));
	EXPECT_TRUE(alone(self->member, first));

	ASSERT_TRUE(set_words(box.a2, "no-domain"));
	EXPECT_TRUE(alone(fork_from(second), second));
}

TEST_F(domain, child_domains_does_not_decide_for_its_own_cgroup)
{
	struct peer *peer = start(&box, box.a1);

	ASSERT_TRUE(set_words(box.a1, "child-domains"));
	EXPECT_TRUE(together(peer, self->member));
}

TEST_F(domain, threaded_cgroups_have_no_say)
{
	struct peer *peer = fork_from(self->member), *thread = thread_of(peer);

	ASSERT_EQ(0, cgroup_write(box.a1, "cgroup.type", "threaded"));
	ASSERT_TRUE(set_words(box.a1, "no-domain"));
	ASSERT_EQ(0, cgroup_move(box.a1, "cgroup.threads", thread));
	EXPECT_TRUE(together(thread, self->member));

	ASSERT_TRUE(set_words(box.a1, "domain"));
	EXPECT_TRUE(together(fork_from(thread), self->member));

	/* Nor does a move inside the threaded subtree leave a mark. */
	ASSERT_TRUE(move(peer, box.a1));
	ASSERT_TRUE(renew_domain(box.a));
	EXPECT_TRUE(together(peer, self->member));
}

TEST_F(domain, v1_move_changes_nothing)
{
	struct peer *peer = fork_from(self->member);
	int root = cgroup_mount_v1("ibpb-test"), cgroup;

	if (root < 0)
		SKIP(return, "needs a named cgroup v1 hierarchy");

	cgroup = cgroup_make(root, box.name);
	EXPECT_EQ(-ENOENT, cgroup_write(cgroup, "cgroup.ibpb", "none"));
	EXPECT_TRUE(move(peer, cgroup));
	EXPECT_TRUE(together(peer, self->member));

	EXPECT_TRUE(renew_domain(box.a));
	EXPECT_TRUE(together(peer, self->member));

	EXPECT_TRUE(move(peer, root));
	EXPECT_EQ(0, unlinkat(root, box.name, AT_REMOVEDIR));
}

TEST_F(domain, moved_in_is_out_until_exec)
{
	struct peer *moved = start(&box, box.b), *child;

	ASSERT_TRUE(move(moved, box.a));
	child = fork_from(moved);
	EXPECT_TRUE(alone(moved, self->member));
	EXPECT_TRUE(alone(child, moved));

	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(together(child, self->member));
	EXPECT_TRUE(is_out(moved));
}

TEST_F(domain, cloned_in_is_out_until_exec)
{
	struct peer *child;

	ASSERT_TRUE(set_words(box.b, "domain"));
	child = spawn(&box, self->member, BY_FORK, box.b);
	EXPECT_TRUE(alone(child, self->member));
	EXPECT_TRUE(is_in(self->member));

	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(in_two_domains(child, self->member));
}

TEST_F(domain, arrival_is_remembered_with_no_word_set)
{
	struct peer *moved, *cloned, *child;

	ASSERT_TRUE(set_words(box.top, "none"));
	ASSERT_TRUE(set_words(box.a, "none"));
	moved = start(&box, box.b);
	cloned = spawn(&box, moved, BY_FORK, box.a);
	ASSERT_TRUE(move(moved, box.a));
	child = fork_from(moved);

	ASSERT_TRUE(set_words(box.top, "enter leave"));
	ASSERT_TRUE(set_words(box.a, "domain"));
	EXPECT_TRUE(is_in(self->member));
	EXPECT_TRUE(alone(moved, self->member));
	EXPECT_TRUE(alone(cloned, self->member));
	EXPECT_TRUE(alone(child, self->member));
}

TEST_F(domain, move_inside_changes_nothing)
{
	struct peer *moved = fork_from(self->member);

	ASSERT_TRUE(move(moved, box.a1));
	EXPECT_TRUE(together(moved, self->member));
	EXPECT_TRUE(together(fork_from(moved), self->member));
	EXPECT_TRUE(together(spawn(&box, moved, BY_FORK, box.a2), self->member));
}

TEST_F(domain, move_out_is_final)
{
	struct peer *moved = fork_from(self->member), *thread = thread_of(moved);

	ASSERT_TRUE(move(moved, box.b));
	EXPECT_TRUE(alone(thread, self->member));
	ASSERT_TRUE(move(moved, box.a));
	EXPECT_TRUE(alone(thread, self->member));
}

/* A leader that has exited stays in its cgroup when the process moves. */
TEST_F(domain, move_without_a_leader)
{
	struct peer *leader = spawn(&box, self->member, BY_FORK, box.a1);
	struct peer *thread = thread_of(leader);

	peer_exit_thread(leader);
	while (status_field(leader->tid, "State")[0] != 'Z')
		usleep(1000);

	EXPECT_TRUE(move(thread, box.a2));
	EXPECT_TRUE(together(thread, self->member));

	EXPECT_TRUE(set_words(box.a1, "no-domain"));
	EXPECT_TRUE(move(thread, box.a1));
	EXPECT_TRUE(alone(thread, self->member));

	/* On some kernels, cgroup.kill signals only the leader. */
	EXPECT_EQ(0, kill(leader->tid, SIGKILL));
}

/* As posix_spawn() does it for a service manager. */
TEST_F(domain, vfork_into_another_cgroup_spares_the_parent)
{
	struct peer *parent = fork_from(self->member), *other, *child;

	ASSERT_TRUE(set_words(box.b, "domain"));
	other = start(&box, box.b);
	child = spawn(&box, parent, BY_VFORK, box.b);
	EXPECT_TRUE(together(child, self->member));
	EXPECT_TRUE(alone(fork_from(child), other));

	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(together(child, other));
	EXPECT_TRUE(together(parent, self->member));
}

TEST_F(domain, moved_vfork_child_spares_the_parent)
{
	struct peer *parent = fork_from(self->member);
	struct peer *child = spawn(&box, parent, BY_VFORK, SAME_CGROUP);

	ASSERT_TRUE(move(child, box.b));
	ASSERT_TRUE(set_words(box.b, "domain"));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(together(parent, self->member));
	EXPECT_TRUE(in_two_domains(child, parent));
}

TEST_F(domain, moved_vfork_child_is_out_once_orphaned)
{
	struct peer *parent = fork_from(self->member);
	struct peer *child = spawn(&box, parent, BY_VFORK, SAME_CGROUP);

	ASSERT_TRUE(move(child, box.b));
	ASSERT_EQ(0, kill(parent->tid, SIGKILL));
	while (status_field(parent->tid, "State")[0] != 'Z')
		usleep(1000);

	EXPECT_TRUE(alone(child, self->member));
}

/* Such a thread can outlive the parent's wait, and no write to the domain would find it. */
TEST_F(domain, moved_vfork_child_is_out_with_a_thread)
{
	struct peer *early = spawn(&box, fork_from(self->member), BY_VFORK, SAME_CGROUP);
	struct peer *late = spawn(&box, fork_from(self->member), BY_VFORK, SAME_CGROUP);

	thread_of(early);
	ASSERT_TRUE(move(early, box.b));
	EXPECT_TRUE(alone(early, self->member));

	ASSERT_TRUE(move(late, box.b));
	EXPECT_TRUE(alone(thread_of(late), self->member));
}

TEST_F(domain, vfork_child_does_not_bring_its_parent_in)
{
	struct peer *parent = start(&box, box.b);
	struct peer *child = spawn(&box, parent, BY_VFORK, SAME_CGROUP);

	ASSERT_TRUE(move(child, box.a));
	EXPECT_TRUE(alone(child, self->member));
	ASSERT_TRUE(renew_domain(box.a));
	EXPECT_TRUE(alone(child, self->member));

	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(together(child, self->member));
	EXPECT_TRUE(alone(parent, self->member));
}

TEST_F(domain, vfork_child_opts_out_for_itself)
{
	struct peer *parent = fork_from(self->member), *later;
	struct peer *child = spawn(&box, parent, BY_VFORK, SAME_CGROUP);

	peer_act(child, ADD_BOTH);
	EXPECT_TRUE(alone(child, self->member));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(child, self->member));

	/* The parent has the memory that was to be protected. Its programs do not. */
	EXPECT_TRUE(alone(parent, self->member));
	later = spawn(&box, parent, BY_VFORK, SAME_CGROUP);
	ASSERT_TRUE(execs(later));
	EXPECT_TRUE(together(later, self->member));
}

/* What daemons and container runtimes do. */
TEST_F(domain, member_stays)
{
	static const enum action actions[] = {
		SPEC_ENABLE, ADD_STIBP, NOT_DUMPABLE, CHANGE_GROUPS, DROP_ROOT, DUMPABLE,
		FILTER_SPEC_ALLOW,
	};
	struct peer *peer = fork_from(self->member);

	for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
		peer_act(peer, actions[i]);
		EXPECT_TRUE(is_in(peer))
			TH_LOG("after action %zu", i);
	}
	ASSERT_EQ(NOBODY, peer_act(peer, GET_EUID));
	ASSERT_TRUE(execs(peer));
	EXPECT_TRUE(together(peer, self->member));
}

TEST_F(domain, filter_opts_out_only_where_it_is_a_request)
{
	bool requests = filter_is_a_request();
	struct peer *plain = fork_from(self->member), *synced = fork_from(self->member);

	ASSERT_EQ(0, peer_act(plain, FILTER));
	ASSERT_EQ(0, peer_act(thread_of(synced), FILTER_TSYNC));
	EXPECT_TRUE((requests ? alone : together)(plain, self->member));
	EXPECT_TRUE((requests ? alone : together)(synced, self->member));

	ASSERT_TRUE(execs(plain));
	EXPECT_TRUE((requests ? alone : together)(plain, self->member));
}

TEST_F(domain, sibling_thread_cannot_undo_an_opt_out)
{
	struct peer *peer = fork_from(self->member), *child;

	peer_act(thread_of(peer), SPEC_DISABLE);
	EXPECT_TRUE(alone(peer, self->member));

	child = fork_from(peer);
	EXPECT_TRUE(alone(child, self->member));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(child, self->member));
	ASSERT_TRUE(execs(peer));
	EXPECT_TRUE(alone(peer, self->member));
}

TEST_F(domain, opt_out_is_remembered_with_no_word_set)
{
	struct peer *peer = start(&box, box.b), *other = fork_from(peer);

	peer_act(peer, QUIT_DOMAIN);
	ASSERT_TRUE(execs(peer));
	ASSERT_TRUE(set_words(box.b, "domain"));
	EXPECT_TRUE(is_in(other));
	EXPECT_TRUE(alone(peer, other));
}

TEST_F(domain, vmm_is_out_until_exec)
{
	struct peer *vmm = fork_from(self->member);

	if (peer_act(thread_of(vmm), CREATE_VM))
		SKIP(return, "needs to create a VM with /dev/kvm");

	EXPECT_TRUE(alone(vmm, self->member));
	ASSERT_TRUE(renew_domain(box.a));
	EXPECT_TRUE(alone(vmm, self->member));
	EXPECT_TRUE(alone(fork_from(vmm), self->member));

	ASSERT_TRUE(execs(vmm));
	EXPECT_TRUE(together(vmm, self->member));
}

FIXTURE(opt_out)
{
	struct peer *member;
};

FIXTURE_VARIANT(opt_out)
{
	enum action action;
};

FIXTURE_VARIANT_ADD(opt_out, spec_disable) { SPEC_DISABLE };
FIXTURE_VARIANT_ADD(opt_out, spec_force_disable) { SPEC_FORCE_DISABLE };
FIXTURE_VARIANT_ADD(opt_out, add_enter) { ADD_ENTER };
FIXTURE_VARIANT_ADD(opt_out, add_leave) { ADD_LEAVE };
FIXTURE_VARIANT_ADD(opt_out, new_domain) { NEW_DOMAIN };
FIXTURE_VARIANT_ADD(opt_out, quit_domain) { QUIT_DOMAIN };

FIXTURE_SETUP(opt_out)
{
	set_up(_metadata, &self->member);
}

FIXTURE_TEARDOWN(opt_out)
{
	EXPECT_TRUE(sandbox_close(&box));
}

TEST_F(opt_out, is_for_good)
{
	struct peer *peer = fork_from(self->member), *child;

	peer_act(peer, variant->action);
	EXPECT_TRUE(alone(peer, self->member));

	peer_act(peer, SPEC_ENABLE);
	child = fork_from(peer);
	ASSERT_TRUE(move(child, box.a1));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(child, self->member));

	ASSERT_TRUE(renew_domain(box.a));
	EXPECT_TRUE(is_in(self->member));
	EXPECT_TRUE(is_out(peer));
	EXPECT_TRUE(is_out(child));
}

FIXTURE(privileged)
{
	struct peer *member;
	struct peer *peer;	/* was a member, and has gained privilege by exec */
};

FIXTURE_VARIANT(privileged)
{
	enum action before;
	mode_t mode;
	bool file_capability;
};

FIXTURE_VARIANT_ADD(privileged, setuid) { DROP_ROOT, 04755, false };
FIXTURE_VARIANT_ADD(privileged, setgid) { DROP_ROOT, 02755, false };
FIXTURE_VARIANT_ADD(privileged, file_capability) { DROP_ROOT, 0755, true };
/* Root gets its capabilities back from any program. */
FIXTURE_VARIANT_ADD(privileged, root_capabilities) { DROP_CAPABILITIES, 0755, false };

static bool give_capability(int program)
{
	struct vfs_cap_data caps = {
		.magic_etc = htole32(VFS_CAP_REVISION_2),
		.data[0].permitted = htole32(1 << CAP_NET_BIND_SERVICE),
	};

	return !fsetxattr(program, "security.capability", &caps, sizeof(caps), 0);
}

FIXTURE_SETUP(privileged)
{
	int program = peer_copy_program(peer_open_program(), variant->mode);

	if (try_prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0))
		SKIP(return, "needs a parent without no_new_privs");
	if (program < 0)
		SKIP(return, "needs to make a setuid program in " P_tmpdir);
	if (variant->file_capability && !give_capability(program))
		SKIP(return, "needs file capabilities in " P_tmpdir);

	set_up(_metadata, &self->member);
	if (_metadata->exit_code == KSFT_SKIP)
		return;

	self->peer = fork_from(self->member);
	EXPECT_EQ(0, peer_act(self->peer, variant->before));
	EXPECT_EQ(0, peer_exec(self->peer, program));
}

FIXTURE_TEARDOWN(privileged)
{
	EXPECT_TRUE(sandbox_close(&box));
}

static bool give_to(uid_t owner, int cgroup)
{
	return !fchownat(cgroup, "cgroup.procs", owner, owner, 0);
}

/* As the owner of a delegated subtree would. */
static bool owner_moves(struct peer *peer, int cgroup)
{
	bool moved;

	if (!give_to(NOBODY, box.a) || !give_to(NOBODY, cgroup) || act(CHANGE_EUID))
		return false;

	moved = move(peer, cgroup);
	return !seteuid(0) && moved;
}

/* With root's access to files, so that nothing is delegated, but without CAP_SYS_ADMIN. */
static bool limited_root_moves(struct peer *peer, int cgroup)
{
	bool moved;

	if (act(CHANGE_EUID))
		return false;

	setfsuid(0);
	moved = move(peer, cgroup);
	return !seteuid(0) && moved;
}

TEST_F(privileged, is_out_until_the_administrator_moves_it)
{
	struct peer *child = fork_from(self->peer);

	EXPECT_TRUE(alone(self->peer, self->member));
	ASSERT_TRUE(renew_domain(box.a));
	EXPECT_TRUE(is_out(self->peer));

	ASSERT_TRUE(limited_root_moves(child, box.a2));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(child, self->member));

	ASSERT_TRUE(owner_moves(child, box.a1));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(child, self->member));

	ASSERT_TRUE(give_to(0, box.a));
	ASSERT_TRUE(move(child, box.a2));
	EXPECT_TRUE(is_out(child));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(together(child, self->member));
}

/* A service manager makes such a move for any user who asks. */
TEST_F(privileged, stays_out_when_moved_into_a_delegated_subtree)
{
	const struct {
		int cgroup;
		uid_t owner;
		mode_t mode;
	} delegations[] = {
		{ box.a1, NOBODY, 0644 },
		{ box.a, NOBODY, 0644 },
		{ box.a1, 0, 0664 },
		{ box.top, 0, 0646 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(delegations); i++) {
		struct peer *child = fork_from(self->peer);
		int cgroup = delegations[i].cgroup;

		ASSERT_TRUE(give_to(delegations[i].owner, cgroup));
		ASSERT_EQ(0, fchmodat(cgroup, "cgroup.procs", delegations[i].mode, 0));
		ASSERT_TRUE(move(child, box.a1));
		ASSERT_TRUE(execs(child));
		EXPECT_TRUE(alone(child, self->member))
			TH_LOG("with delegation %zu", i);

		ASSERT_TRUE(give_to(0, cgroup));
		ASSERT_EQ(0, fchmodat(cgroup, "cgroup.procs", 0644, 0));
	}
}

/* Nor can that user have it moved somewhere else first. */
TEST_F(privileged, stays_out_when_moved_there_in_a_second_step)
{
	struct peer *ordinary = fork_from(self->member), *child;

	ASSERT_TRUE(give_to(NOBODY, box.a1));
	ASSERT_TRUE(move(self->peer, box.b));
	child = fork_from(self->peer);
	ASSERT_TRUE(move(child, box.a1));
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(child, self->member));

	/* Or have it join the domain there. */
	ASSERT_TRUE(move(self->peer, box.a2));
	ASSERT_TRUE(execs(self->peer));
	EXPECT_TRUE(together(self->peer, self->member));
	ASSERT_TRUE(move(self->peer, box.a1));
	EXPECT_TRUE(alone(self->peer, self->member));

	/* The same moves do not keep out a process that has gained nothing. */
	ASSERT_TRUE(move(ordinary, box.b));
	ASSERT_TRUE(move(ordinary, box.a1));
	ASSERT_TRUE(execs(ordinary));
	EXPECT_TRUE(together(ordinary, self->member));
}

/* A container that is started by sudo gets in. Its owner's clone does not. */
TEST_F(domain, only_the_administrator_clones_the_privileged_in)
{
	struct peer *sudo = fork_from(self->member), *child;

	if (try_prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0))
		SKIP(return, "needs a parent without no_new_privs");

	ASSERT_EQ(0, peer_act(sudo, DROP_CAPABILITIES));
	ASSERT_TRUE(execs(sudo));
	child = spawn(&box, sudo, BY_VFORK, box.a1);
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(together(child, self->member));
	EXPECT_TRUE(is_out(sudo));

	ASSERT_TRUE(give_to(NOBODY, box.a) && give_to(NOBODY, box.a1));
	ASSERT_EQ(0, peer_act(sudo, DROP_ROOT));
	child = spawn(&box, sudo, BY_FORK, box.a1);
	ASSERT_TRUE(execs(child));
	EXPECT_TRUE(alone(child, self->member));
}

TEST_HARNESS_MAIN
