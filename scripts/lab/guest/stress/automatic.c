// SPDX-License-Identifier: GPL-2.0
/* Calls and programs that end an automatic domain, but not one that a cgroup names. */
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "stress.h"

/* Every task is in the file's group already, so the setgid bit gains it nothing. */
#define SETGID_PROGRAM		"/bin/stress-setgid"
#define UNREADABLE_PROGRAM	"/bin/stress-unreadable"

static void copy_program(const char *path, mode_t mode)
{
	int from = open(PROGRAM, O_RDONLY), to = creat(path, 0);
	struct stat file;

	if (fstat(from, &file) || sendfile(to, from, NULL, file.st_size) != file.st_size ||
	    fchmod(to, mode))
		err(1, "cannot create %s", path);
	close(from);
	close(to);
}

void create_programs(void)
{
	copy_program(SETGID_PROGRAM, S_ISGID | 0755);
	copy_program(UNREADABLE_PROGRAM, 0711);
}

void remove_programs(void)
{
	must(!unlink(SETGID_PROGRAM) && !unlink(UNREADABLE_PROGRAM), "removing the programs");
}

const char *draw_program(struct actor *actor, enum exec_kind *kind)
{
	*kind = EXEC_PLAIN;
	switch (world->load == AUTOMATIC ? draw(actor, 3) : -1U) {
	case 0:
		if (!prctl(PR_GET_NO_NEW_PRIVS, 0UL, 0UL, 0UL, 0UL))
			*kind = EXEC_SETID;
		return SETGID_PROGRAM;
	case 1:
		if (getuid())
			*kind = EXEC_UNDUMPABLE;
		return UNREADABLE_PROGRAM;
	default:
		return PROGRAM;
	}
}

static int set_same_capabilities(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	return syscall(SYS_capget, &header, sets) ?: syscall(SYS_capset, &header, sets);
}

static int quit_for(enum quit_cause cause)
{
	switch (cause) {
	case QUIT_BY_CREDS:
		return set_same_capabilities();
	case QUIT_BY_USER:
		/* After clone3(), the library's setuid() would not work. */
		return syscall(SYS_setuid, NOBODY);
	case QUIT_BY_DUMPABILITY:
		return set_dumpable(0);
	default:
		self.diverged |= self.nr_threads > 0;
		return install_filter(cause == QUIT_BY_FILTER ? 0 : SECCOMP_FILTER_FLAG_SPEC_ALLOW);
	}
}

void step_quit_automatic(struct actor *actor)
{
	enum quit_cause cause = draw(actor, NR_QUIT_CAUSES);

	if (cause == QUIT_BY_USER && getuid())
		cause = QUIT_BY_CREDS;
	if (cause == QUIT_BY_FILTER && world->filters_ask)
		cause = QUIT_BY_LENIENT_FILTER;

	announce(WILL_QUIT_AUTOMATIC, actor->task, cause);
	must(!quit_for(cause), "quitting an automatic domain");
	announce(HAS_QUIT_AUTOMATIC, actor->task, 0);
	count("stays");
}
