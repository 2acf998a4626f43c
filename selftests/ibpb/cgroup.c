// SPDX-License-Identifier: GPL-2.0
/* The files of cgroups, and what cgroup.ibpb must answer on this machine. */
#include <dirent.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <mntent.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "../kselftest.h"
#include "cgroup.h"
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
int cgroup_open_root(void)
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
bool cgroup_remove(int parent, const char *name)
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
