// SPDX-License-Identifier: GPL-2.0
/* A second task under the test's control. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../kselftest.h"
#include "clone_into.h"
#include "peer.h"

struct request {
	enum { REQUEST_ACT, REQUEST_EXEC, REQUEST_SPAWN, REQUEST_VOLLEY, REQUEST_STOP } type;
	int arg;
	int cgroup;
	struct peer other;
};

static void __noreturn die(const char *what)
{
	ksft_perror(what);
	exit(KSFT_FAIL);
}

static char *const *arguments(int requests, int replies)
{
	static char in[16], out[16];
	static char *const argv[] = { "exec_peer", in, out, NULL };

	snprintf(in, sizeof(in), "%d", requests);
	snprintf(out, sizeof(out), "%d", replies);
	return argv;
}

static int exec_program(int program, int requests, int replies)
{
	fexecve(program, arguments(requests, replies), environ);
	return -errno;
}

/* The child also resets its signal mask and its effective IDs, as a build tool's does. */
static int spawn_program(int requests, int replies)
{
	posix_spawnattr_t attributes;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_RESETIDS);
	return -posix_spawn(NULL, "/proc/self/exe", NULL, &attributes,
			    arguments(requests, replies), environ);
}

static void send_reply(int replies, int reply)
{
	if (write(replies, &reply, sizeof(reply)) != sizeof(reply))
		die("write to test");
}

static void *spawned_main(void *arg)
{
	struct peer *peer = arg;

	peer_serve(peer->requests[0], peer->replies[1]);
	syscall(__NR_exit, 0);
	return NULL;
}

/* The child sends the reply, unless there is none. */
static void spawn_child(struct peer *child, enum spawn how, int cgroup)
{
	static const unsigned int clone_flags[] = {
		[BY_VFORK] = CLONE_VM | CLONE_VFORK,
		[BY_FORK_INTO_USER_NS] = CLONE_NEWUSER,
		[BY_VFORK_INTO_USER_NS] = CLONE_VM | CLONE_VFORK | CLONE_NEWUSER,
	};
	pthread_t thread;
	long ret;

	if (how == BY_THREAD)
		ret = -pthread_create(&thread, NULL, spawned_main, child);
	else if (how == BY_POSIX_SPAWN)
		ret = spawn_program(child->requests[0], child->replies[1]);
	else
		ret = clone_into(cgroup, clone_flags[how], spawned_main, child);

	if (ret < 0)
		send_reply(child->replies[1], ret);
}

static int volley(struct peer *other, int requests)
{
	int err = 0;

	while (requests-- && !err)
		err = peer_act(other, NOTHING);
	return err;
}

/* The first reply, a zero, tells the test that the peer has started. */
void peer_serve(int requests, int replies)
{
	struct request request;

	send_reply(replies, 0);
	while (read(requests, &request, sizeof(request)) == sizeof(request)) {
		switch (request.type) {
		case REQUEST_ACT:
			send_reply(replies, act(request.arg));
			break;
		case REQUEST_EXEC:
			send_reply(replies, exec_program(request.arg, requests, replies));
			break;
		case REQUEST_SPAWN:
			spawn_child(&request.other, request.arg, request.cgroup);
			break;
		case REQUEST_VOLLEY:
			send_reply(replies, volley(&request.other, request.arg));
			break;
		case REQUEST_STOP:
			return;
		}
	}
}

static void send_whole(struct peer *peer, struct request request)
{
	if (write(peer->requests[1], &request, sizeof(request)) != sizeof(request))
		die("write to peer");
}

static void send_request(struct peer *peer, int type, int arg)
{
	send_whole(peer, (struct request){ .type = type, .arg = arg });
}

static int await_reply(struct peer *peer)
{
	int reply;

	if (read(peer->replies[0], &reply, sizeof(reply)) != sizeof(reply))
		return -EPIPE;
	return reply;
}

void peer_prepare(struct peer *peer)
{
	if (pipe(peer->requests) || pipe(peer->replies))
		die("pipe");
}

static void close_ends(int first, int second)
{
	close(first);
	close(second);
}

void peer_fork(struct peer *peer)
{
	peer_prepare(peer);
	peer->is_thread = false;
	peer->tid = fork();
	if (peer->tid < 0)
		die("fork");

	if (!peer->tid) {
		close_ends(peer->requests[1], peer->replies[0]);
		peer_serve(peer->requests[0], peer->replies[1]);
		/* Strict seccomp allows exit(), but not exit_group(). */
		syscall(__NR_exit, 0);
	}
	close_ends(peer->requests[0], peer->replies[1]);
	await_reply(peer);
}

static void *thread_main(void *arg)
{
	struct peer *peer = arg;

	peer->tid = syscall(__NR_gettid);
	peer_serve(peer->requests[0], peer->replies[1]);
	close_ends(peer->requests[0], peer->replies[1]);
	return NULL;
}

void peer_thread(struct peer *peer)
{
	peer_prepare(peer);
	peer->is_thread = true;
	errno = pthread_create(&peer->thread, NULL, thread_main, peer);
	if (errno)
		die("pthread_create");
	await_reply(peer);
}

void peer_stop(struct peer *peer)
{
	send_request(peer, REQUEST_STOP, 0);
	if (peer->is_thread)
		pthread_join(peer->thread, NULL);
	else
		waitpid(peer->tid, NULL, 0);
	close_ends(peer->requests[1], peer->replies[0]);
}

int peer_act(struct peer *peer, enum action action)
{
	send_request(peer, REQUEST_ACT, action);
	return await_reply(peer);
}

int peer_spawn(struct peer *parent, struct peer *child, enum spawn how, int cgroup)
{
	int err;

	if (parent)
		send_whole(parent, (struct request){ REQUEST_SPAWN, how, cgroup, *child });
	else
		spawn_child(child, how, cgroup);

	err = await_reply(child);
	if (!err)
		child->tid = peer_act(child, GET_TID);
	return err;
}

int peer_volley(struct peer *first, struct peer *second, int requests)
{
	send_whole(first, (struct request){ REQUEST_VOLLEY, requests, .other = *second });
	return await_reply(first);
}

void peer_exit_thread(struct peer *peer)
{
	send_request(peer, REQUEST_STOP, 0);
}

int peer_open_program(void)
{
	char self[PATH_MAX], path[PATH_MAX];
	int program;

	if (!realpath("/proc/self/exe", self))
		die("/proc/self/exe");

	snprintf(path, sizeof(path), "%s/exec_peer", dirname(self));
	program = open(path, O_RDONLY);
	if (program < 0)
		die(path);
	return program;
}

int peer_copy_program(int program, mode_t mode)
{
	int copy = open(P_tmpdir, O_TMPFILE | O_WRONLY, 0700), reader = -1;
	struct statvfs mount;
	struct stat source;
	off_t offset = 0;
	char path[64];

	if (copy < 0)
		return -1;

	/* A file that is open for writing cannot be run. */
	snprintf(path, sizeof(path), "/proc/self/fd/%d", copy);
	if (!fstatvfs(copy, &mount) && !(mount.f_flag & (ST_NOSUID | ST_NOEXEC)) &&
	    !fstat(program, &source) &&
	    sendfile(copy, program, &offset, source.st_size) == source.st_size &&
	    !fchown(copy, SOMEBODY, SOMEBODY) && !fchmod(copy, mode))
		reader = open(path, O_RDONLY);

	close(copy);
	return reader;
}

int peer_exec(struct peer *peer, int program)
{
	send_request(peer, REQUEST_EXEC, program);
	return await_reply(peer);
}
