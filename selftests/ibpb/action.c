// SPDX-License-Identifier: GPL-2.0
/* The system calls that the tests make. */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/fsuid.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "action.h"
#include "uapi.h"

/* <linux/kvm.h> does not compile for arm. */
#define KVM_CREATE_VM	_IO(0xae, 0x01)

static int result(long ret)
{
	return ret < 0 ? -errno : ret;
}

int try_prctl(int option, unsigned long arg2, unsigned long arg3,
	      unsigned long arg4, unsigned long arg5)
{
	return result(prctl(option, arg2, arg3, arg4, arg5));
}

static int spec_set(unsigned long ctrl)
{
	return try_prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, ctrl, 0, 0);
}

static int install_filter(unsigned int flags)
{
	struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	struct sock_fprog program = { .len = 1, .filter = &allow };

	return try_prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ?:
	       result(syscall(__NR_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program));
}

static int drop_root(void)
{
	return result(setgroups(0, NULL)) ?:
	       result(setresgid(NOBODY, NOBODY, NOBODY)) ?:
	       result(setresuid(NOBODY, NOBODY, NOBODY));
}

static int change_fsuid(void)
{
	setfsuid(NOBODY);
	return setfsuid(-1) == NOBODY ? 0 : -EPERM;
}

static int drop_capabilities(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};

	return result(syscall(__NR_capset, &header, none));
}

static int create_vm(void)
{
	int kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);

	return kvm < 0 || ioctl(kvm, KVM_CREATE_VM, 0) < 0 ? -errno : 0;
}

int act(enum action action)
{
	switch (action) {
	case NOTHING:
		return 0;
	case IBPB_GET:
		return try_prctl(PR_IBPB, PR_IBPB_GET, 0, 0, 0);
	case SPEC_GET:
		return try_prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, 0, 0, 0);
	case SPEC_DISABLE:
		return spec_set(PR_SPEC_DISABLE);
	case SPEC_ENABLE:
		return spec_set(PR_SPEC_ENABLE);
	case SPEC_FORCE_DISABLE:
		return spec_set(PR_SPEC_FORCE_DISABLE);
	case FILTER:
		return install_filter(0);
	case FILTER_SPEC_ALLOW:
		return install_filter(SECCOMP_FILTER_FLAG_SPEC_ALLOW);
	case FILTER_TSYNC:
		return install_filter(SECCOMP_FILTER_FLAG_TSYNC);
	case FILTER_TSYNC_SPEC_ALLOW:
		return install_filter(SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_SPEC_ALLOW);
	case STRICT_SECCOMP:
		return try_prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT, 0, 0, 0);
	case ADD_ENTER:
		return try_prctl(PR_IBPB, PR_IBPB_ADD, PR_IBPB_ON_ENTER, 0, 0);
	case ADD_LEAVE:
		return try_prctl(PR_IBPB, PR_IBPB_ADD, PR_IBPB_ON_LEAVE, 0, 0);
	case ADD_BOTH:
		return try_prctl(PR_IBPB, PR_IBPB_ADD, BOTH_WAYS, 0, 0);
	case ADD_STIBP:
		return try_prctl(PR_IBPB, PR_IBPB_ADD, PR_IBPB_STIBP, 0, 0);
	case NEW_DOMAIN:
		return try_prctl(PR_IBPB, PR_IBPB_NEW_DOMAIN, 0, 0, 0);
	case NEW_DOMAIN_KEEP:
		return try_prctl(PR_IBPB, PR_IBPB_NEW_DOMAIN, PR_IBPB_KEEP_ON_EXEC, 0, 0);
	case QUIT_DOMAIN:
		return try_prctl(PR_IBPB, PR_IBPB_QUIT_DOMAIN, 0, 0, 0);
	case NO_NEW_PRIVS:
		return try_prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	case DUMPABLE:
		return try_prctl(PR_SET_DUMPABLE, 1, 0, 0, 0);
	case NOT_DUMPABLE:
		return try_prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
	case DROP_ROOT:
		return drop_root();
	case KEEP_IDS:
		return result(setgid(getgid())) ?: result(setuid(getuid()));
	case CHANGE_REAL_UID:
		return result(setresuid(NOBODY, -1, -1));
	case CHANGE_EUID:
		return result(seteuid(NOBODY));
	case CHANGE_FSUID:
		return change_fsuid();
	case CHANGE_REAL_GID:
		return result(setresgid(NOBODY, -1, -1));
	case CHANGE_EGID:
		return result(setegid(NOBODY));
	case CHANGE_GROUPS:
		return result(setgroups(1, &(gid_t){ NOBODY }));
	case GET_EUID:
		return geteuid();
	case GET_TID:
		return syscall(__NR_gettid);
	case DROP_CAPABILITIES:
		return drop_capabilities();
	case CREATE_VM:
		return create_vm();
	case GET_DUMPABLE:
		return try_prctl(PR_GET_DUMPABLE, 0, 0, 0, 0);
	case KEEP_SECUREBITS:
		return try_prctl(PR_SET_KEEPCAPS, 0, 0, 0, 0);
	case NEW_SESSION:
		return setsid() < 0 ? -errno : 0;
	case CHANGE_ROOT:
		return result(chroot("/"));
	case UNSHARE_MOUNTS:
		return result(unshare(CLONE_NEWNS));
	case UNSHARE_USERS:
		return result(unshare(CLONE_NEWUSER));
	}
	return -EINVAL;
}
