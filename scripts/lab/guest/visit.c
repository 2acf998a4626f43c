// SPDX-License-Identifier: GPL-2.0
/*
 * visit TASK none|enter|leave [kexec|hibernate|resume]: a new process with that flag
 * shows itself to the judge on CPUs 1 and 0. It then takes the step itself, so that no
 * other process comes in between. If the step returns, it shows itself again.
 */
#include <fcntl.h>
#include <linux/kexec.h>
#include <linux/reboot.h>
#include <sys/reboot.h>
#include <sys/syscall.h>

#include "lib/announce.h"
#include "lib/measure.h"
#include "lib/requests.h"

#define IMAGE		"/boot/Image"
#define INITRD		"/tmp/initrd"
#define SWAP		"/dev/vda"
#define MAX_FILE_SIZE	(16 << 20)

static int must_open(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

/* The text ends in at least one NUL, which @size leaves out. */
static inline char *read_whole(const char *path, size_t *size)
{
	char *data = calloc(1, MAX_FILE_SIZE + 1);
	int fd = must_open(path, O_RDONLY);
	ssize_t got;

	for (*size = 0; (got = read(fd, data + *size, MAX_FILE_SIZE - *size)) > 0;)
		*size += got;
	if (got < 0 || *size == MAX_FILE_SIZE)
		errx(1, "cannot read all of %s", path);
	return data;
}

#ifdef __arm__
/* Free places in the first 128 MiB of QEMU's virt. retain_initrd keeps the initrd above them. */
#define IMAGE_ADDRESS		0x42000000
#define DEVICE_TREE_ADDRESS	0x47000000

static struct kexec_segment segment(const char *path, unsigned long address)
{
	struct kexec_segment loaded = { .mem = (void *)address, .memsz = MAX_FILE_SIZE };

	loaded.buf = read_whole(path, &loaded.bufsz);
	return loaded;
}

/* arm has no kexec_file_load(). */
static long load_kernel(void)
{
	struct kexec_segment segments[] = {
		segment(IMAGE, IMAGE_ADDRESS),
		segment("/sys/firmware/fdt", DEVICE_TREE_ADDRESS),
	};

	return syscall(__NR_kexec_load, IMAGE_ADDRESS, ARRAY_SIZE(segments), segments, 0);
}
#elif defined(__NR_kexec_file_load)
static long load_kernel(void)
{
	size_t size;
	char *cmdline = read_whole("/proc/cmdline", &size);

	cmdline[size - 1] = '\0';
	return syscall(__NR_kexec_file_load, must_open(IMAGE, O_RDONLY),
		       must_open(INITRD, O_RDONLY), size, cmdline, 0UL);
}
#else
static long load_kernel(void)
{
	errx(2, "kexec needs a 64-bit program here");
}
#endif

static void write_file(const char *path, const char *text)
{
	if (write(must_open(path, O_WRONLY), text, strlen(text)) < 0)
		err(1, "writing %s to %s", text, path);
}

static void show(unsigned int task, unsigned int flags)
{
	for (int cpu = 1; cpu >= 0; cpu--) {
		if (move_to_cpu(cpu))
			err(1, "cannot move to CPU %d", cpu);
		announce(HAS_FLAGS, task, flags);
	}
}

int main(int argc, char **argv)
{
	struct sched_param priority = { .sched_priority = 1 };
	const char *step = argc == 4 ? argv[3] : "";
	unsigned int task, flags;

	if (argc < 3 || argc > 4)
		errx(2, "usage: visit TASK none|enter|leave [kexec|hibernate|resume]");
	task = parse_number(argv[1], 0, ANNOUNCED_TASKS - 1);
	flags = !strcmp(argv[2], "enter") ? ON_ENTER : !strcmp(argv[2], "leave") ? ON_LEAVE : 0;

	if (!strcmp(step, "kexec") && load_kernel())
		err(1, "cannot load %s", IMAGE);
	if (move_to_cpu(0) || sched_setscheduler(0, SCHED_FIFO, &priority))
		err(1, "cannot have CPU 0 to itself");
	announce(IS_NEW, task, 0);
	make_requests(argv[2]);
	show(task, flags);

	if (!strcmp(step, "hibernate")) {
		write_file("/sys/power/state", "disk");
		show(task, flags);
	} else if (!strcmp(step, "resume")) {
		write_file("/sys/power/resume", SWAP);
		errx(1, "the image was not restored");
	} else if (!strcmp(step, "kexec")) {
		reboot(LINUX_REBOOT_CMD_KEXEC);
		err(1, "kexec");
	} else if (*step) {
		errx(2, "unknown step \"%s\"; valid: kexec, hibernate, resume", step);
	}
	return 0;
}
