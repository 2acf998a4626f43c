/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_IBPB_ACTION_H
#define SELFTESTS_IBPB_ACTION_H

/* Two unprivileged user and group IDs. */
#define NOBODY		65534
#define SOMEBODY	65533

/* What a test can do, itself or through a peer. */
enum action {
	NOTHING,
	IBPB_GET,
	SPEC_GET,
	SPEC_DISABLE,
	SPEC_ENABLE,
	SPEC_FORCE_DISABLE,
	FILTER,
	FILTER_SPEC_ALLOW,
	FILTER_TSYNC,
	FILTER_TSYNC_SPEC_ALLOW,
	STRICT_SECCOMP,
	ADD_ENTER,
	ADD_LEAVE,
	ADD_BOTH,
	ADD_STIBP,
	NEW_DOMAIN,
	NEW_DOMAIN_KEEP,
	QUIT_DOMAIN,
	NO_NEW_PRIVS,
	DUMPABLE,
	NOT_DUMPABLE,
	DROP_ROOT,
	KEEP_IDS,
	CHANGE_REAL_UID,
	CHANGE_EUID,
	CHANGE_FSUID,
	CHANGE_REAL_GID,
	CHANGE_EGID,
	CHANGE_GROUPS,
	GET_EUID,
	GET_TID,
	DROP_CAPABILITIES,
	CREATE_VM,
	GET_DUMPABLE,
	KEEP_SECUREBITS,
	NEW_SESSION,
	CHANGE_ROOT,
	UNSHARE_MOUNTS,
	UNSHARE_USERS,
};

/* These return the system call's result, or -errno. */
int act(enum action action);
int try_prctl(int option, unsigned long arg2, unsigned long arg3,
	      unsigned long arg4, unsigned long arg5);

#endif
