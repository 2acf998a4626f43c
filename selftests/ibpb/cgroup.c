// SPDX-License-Identifier: GPL-2.0
/* A subtree of cgroups for one test, and what cgroup.ibpb must answer on this machine. */
#include <dirent.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <mntent.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "../kselftest.h"
#include "cgroup.h"
#include "flags.h"
#include "machine.h"

#define REMOVAL_ATTEMPTS	5000	/* a millisecond apart */

/* The mount is attached nowhere, and goes with the last descriptor. */
static int mount_detached(int context)
{
	int mount = -1;

	if (!syscall(__NR_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		mount = syscall(__NR_fsmount, context, 0, 0);
	close(context);

	return openat(mount, ".", O_RDONLY | O_DIRECTORY);
}

int cgroup_mount_v1(const char *name)
{
	int context = syscall(__NR_fsopen, "cgroup", 0);

	syscall(__NR_fsconfig, context, FSCONFIG_SET_FLAG, "none", NULL, 0);
	syscall(__NR_fsconfig, context, FSCONFIG_SET_STRING, "name", name, 0);
	return mount_detached(context);
}

/* A second mount would reset the options of the first, such as nsdelegate. */
static int open_root(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "r");
	struct mntent *mount;
	int root;

	if (!mounts)
		return -1;

	do {
		mount = getmntent(mounts);
	} while (mount && strcmp(mount->mnt_type, "cgroup2"));

	if (mount)
		root = open(mount->mnt_dir, O_RDONLY | O_DIRECTORY);
	else
		root = mount_detached(syscall(__NR_fsopen, "cgroup2", 0));

	endmntent(mounts);
	return root;
}

int cgroup_make(int parent, const char *name)
{
	if (mkdirat(parent, name, 0755))
		return -1;
	return openat(parent, name, O_RDONLY | O_DIRECTORY);
}

/* Killed tasks take a moment to go. */
static bool cgroup_remove(int parent, const char *name)
{
	DIR *dir = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY));
	struct dirent *entry;

	if (!dir)
		return false;

	while ((entry = readdir(dir))) {
		if (entry->d_type == DT_DIR && entry->d_name[0] != '.')
			cgroup_remove(dirfd(dir), entry->d_name);
	}
	closedir(dir);

	for (int i = 0; i < REMOVAL_ATTEMPTS; i++) {
		if (!unlinkat(parent, name, AT_REMOVEDIR))
			return true;
		usleep(1000);
	}
	return false;
}

int cgroup_write(int cgroup, const char *file, const char *text)
{
	int fd = openat(cgroup, file, O_WRONLY | O_CLOEXEC);
	int err;

	if (fd < 0)
		return -errno;

	err = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return err;
}

int cgroup_move(int cgroup, const char *file, const struct peer *peer)
{
	char tid[16];

	snprintf(tid, sizeof(tid), "%d", peer->tid);
	return cgroup_write(cgroup, file, tid);
}

const char *cgroup_words(int cgroup)
{
	int fd = openat(cgroup, "cgroup.ibpb", O_RDONLY | O_CLOEXEC);
	static char words[128];
	ssize_t len = read(fd, words, sizeof(words) - 1);

	close(fd);
	words[len < 0 ? 0 : len] = '\0';
	return words;
}

int result_of_writing(const char *words)
{
	bool has_flag = strstr(words, "enter") || strstr(words, "leave");

	if (!machine.policy_in_use)
		return -ENXIO;
	return has_flag && machine.mode == MODE_OFF ? -EPERM : 0;
}

bool set_words(int cgroup, const char *words)
{
	int seen = cgroup_write(cgroup, "cgroup.ibpb", words);
	int want = result_of_writing(words);

	if (seen != want)
		ksft_print_msg("writing \"%s\" gave %d, not %d\n", words, seen, want);
	return seen == want;
}

bool has_rate(struct sandbox *box, struct peer *first, struct peer *second, enum rate conditional)
{
	/* There the count depends on the peers' own requests; other tests check it. */
	if (!machine.policy_in_use || filters_get_unreported_barriers())
		return true;
	return meter_sees_between(&box->meter, first, second, conditional);
}

const char *sandbox_open(struct sandbox *box)
{
	const char *missing;

	memset(box, 0, sizeof(*box));
	if (!machine.has_policy || (machine.policy_in_use && pr_ibpb_missing()))
		return pr_ibpb_missing();

	missing = meter_open(&box->meter, meter_best_cpu());
	if (missing)
		return missing;

	box->root = open_root();
	if (box->root < 0)
		return "needs cgroup v2";
	if (strcmp(cgroup_words(box->root), "none\n") && cgroup_words(box->root)[0])
		return "needs a root cgroup whose cgroup.ibpb is none";

	snprintf(box->name, sizeof(box->name), "ibpb-test-%d", getpid());
	box->base = cgroup_make(box->root, box->name);
	if (box->base < 0)
		return "needs to create a cgroup";

	/* This hides the auto-domains that ibpb=domains implies. */
	set_words(box->base, "no-domain");
	box->top = cgroup_make(box->base, "top");
	box->a = cgroup_make(box->top, "a");
	box->b = cgroup_make(box->top, "b");
	box->a1 = cgroup_make(box->a, "1");
	box->a2 = cgroup_make(box->a, "2");
	box->program = peer_open_program();
	for (size_t i = 0; i < ARRAY_SIZE(box->peers); i++)
		peer_prepare(&box->peers[i]);
	return NULL;
}

bool sandbox_close(struct sandbox *box)
{
	/* A test that is skipped has none. */
	if (box->base <= 0)
		return true;

	meter_close(&box->meter);
	return !cgroup_write(box->top, "cgroup.kill", "1") && cgroup_remove(box->root, box->name);
}

/* Do not leave peers and cgroups behind. */
static void __noreturn give_up(struct sandbox *box, const char *what, int err)
{
	ksft_print_msg("cannot %s a peer: %s\n", what, strerror(-err));
	sandbox_close(box);
	exit(KSFT_FAIL);
}

struct peer *spawn(struct sandbox *box, struct peer *parent, enum spawn how, int cgroup)
{
	struct peer *peer = &box->peers[box->nr_peers];
	int err = -ENOSPC;

	if (box->nr_peers++ < ARRAY_SIZE(box->peers))
		err = peer_spawn(parent, peer, how, cgroup);
	if (err)
		give_up(box, "spawn", err);
	return peer;
}

struct peer *start(struct sandbox *box, int cgroup)
{
	struct peer *peer = spawn(box, NULL, BY_FORK, cgroup);
	int err = peer_exec(peer, box->program);

	if (err)
		give_up(box, "execute", err);
	return peer;
}
