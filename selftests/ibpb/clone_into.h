/* SPDX-License-Identifier: GPL-2.0 */
/* fork() and vfork() into a cgroup, which the C library does not offer. */
#ifndef SELFTESTS_IBPB_CLONE_INTO_H
#define SELFTESTS_IBPB_CLONE_INTO_H

#include <errno.h>
#include <linux/sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Runs @child(@arg) in a new process, which is in @cgroup unless that is negative.
 * @flags are more CLONE_* flags. Returns its PID, or -errno.
 *
 * A vfork() child shares the stack, and so must not return from the function that
 * makes the system call. That rules out syscall().
 */
static inline long clone_into(int cgroup, unsigned int flags, void *(*child)(void *), void *arg)
{
	struct clone_args args = {
		.flags = flags | (cgroup < 0 ? 0 : CLONE_INTO_CGROUP),
		.exit_signal = SIGCHLD,
		.cgroup = cgroup < 0 ? 0 : cgroup,
	};
#if defined(__aarch64__)
	register long ret asm("x0");

	asm volatile("mov x0, %1; mov x1, %2; mov x8, %3; svc #0"
		     : "=&r" (ret) : "r" (&args), "i" (sizeof(args)), "i" (__NR_clone3)
		     : "x1", "x8", "memory");
#elif defined(__arm__)
	register long ret asm("r0");

	/* r7 may be the frame pointer. */
	asm volatile("mov r0, %1; mov r1, %2; mov ip, r7; mov r7, %3; svc #0; mov r7, ip"
		     : "=&r" (ret) : "r" (&args), "i" (sizeof(args)), "r" (__NR_clone3)
		     : "r1", "ip", "memory");
#elif defined(__x86_64__)
	long ret;

	asm volatile("syscall" : "=a" (ret) : "0" ((long)__NR_clone3), "D" (&args),
		     "S" (sizeof(args)) : "rcx", "r11", "memory");
#elif defined(__i386__)
	long ret;

	asm volatile("int $0x80" : "=a" (ret) : "0" (__NR_clone3), "b" (&args),
		     "c" (sizeof(args)) : "memory");
#else
	long ret = -EOPNOTSUPP;
#endif

	if (ret)
		return ret;

	child(arg);
	_exit(0);
}

#endif
