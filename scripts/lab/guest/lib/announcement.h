/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a guest task can tell the plugin's judge; both sides include this.
 *
 * A task announces a gain after the call that brings it, and a loss before
 * the call that brings it, so the judge never holds the kernel to more than
 * it promised. Every announcement also says "I am running user code here".
 */
#ifndef ANNOUNCEMENT_H
#define ANNOUNCEMENT_H

#define ANNOUNCED_TASKS		256
#define ANNOUNCED_CGROUPS	7
#define ANNOUNCEMENT_RANGE	0x200000

#define ON_ENTER		1
#define ON_LEAVE		2
/* The other words of cgroup.ibpb */
#define WORD_DOMAIN		4
#define WORD_CHILD_DOMAINS	8
#define WORD_NO_DOMAIN		16
#define WORD_AUTO_DOMAINS	32
#define WORD_TRUSTED		128

enum exec_kind {
	EXEC_PLAIN,
	EXEC_SETID,		/* the file's bit counts, but changes no ID */
	EXEC_UNDUMPABLE,
	NR_EXEC_KINDS
};

enum quit_cause {
	QUIT_BY_CREDS,		/* that stay the same */
	QUIT_BY_USER,
	QUIT_BY_DUMPABILITY,
	QUIT_BY_LENIENT_FILTER,	/* with SPEC_ALLOW */
	QUIT_BY_FILTER,
	NR_QUIT_CAUSES
};

enum announcement {
	RUNS,
	IS_NEW,			/* a process with no flags and no domain, moved into cgroup 0 */
	HAS_FLAGS,		/* argument: all its flags from now on */
	HAS_SYNCED,		/* argument: flags that all threads now have for good */
	WILL_SHARE,		/* argument: the coming thread */
	WILL_VFORK,		/* argument: the coming child */
	WILL_FORK,		/* argument: the coming child */
	WILL_EXEC,		/* argument: its exec_kind */
	HAS_EXECED,		/* argument: whether a domain was to be kept */
	WILL_FOUND_DOMAIN,
	WILL_QUIT_DOMAIN,	/* and all cgroup domains, for good */
	HAS_CHANGED,		/* the call behind either has returned; argument: only until exec */
	WILL_QUIT_AUTOMATIC,	/* argument: the quit_cause */
	HAS_QUIT_AUTOMATIC,

	HAS_WORDS_ABOVE,	/* argument: the words that stand above cgroup 0 */
	NAMES_CGROUP,		/* argument: the cgroup that those below are about */
	WILL_CLONE_INTO,	/* argument: the child of the last WILL_FORK or WILL_VFORK */
	WILL_WRITE,		/* argument: the words */
	HAS_WRITTEN,
	WILL_MOVE,		/* argument: a task of the process */
	HAS_MOVED,
	HAS_REMOVED,		/* and will make it again */
};

/* The cgroups form a binary tree. The top one, 0, has the parent -1. */
static inline int parent_cgroup(int cgroup)
{
	return (cgroup + 1) / 2 - 1;
}

static inline unsigned int announcement_value(enum announcement kind, unsigned int task,
					      unsigned int argument)
{
	return argument << 13 | kind << 8 | task;
}

static inline unsigned int announcement_task(unsigned int value)
{
	return value & 0xff;
}

static inline enum announcement announcement_kind(unsigned int value)
{
	return value >> 8 & 0x1f;
}

static inline unsigned int announcement_argument(unsigned int value)
{
	return value >> 13 & 0xff;
}

#endif
