#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# across kexec|hibernation: one kernel hands the CPUs to another, with a task that has a
# flag on one side and a stranger on the other. Each kernel runs this script from the
# start, so the disk says which one it is.
set -e

# A switch to any other process would bring a barrier of its own. Spare CPU 1 that.
taskset -p 1 1 >/dev/null
taskset -p 1 $PPID >/dev/null
taskset -p 1 $$ >/dev/null

case $1:$(head -c 4096 /dev/vda | tr -dc '[:upper:]') in
kexec:KEXECED)
	visit 2 none
	echo "The second kernel has run."
	;;
kexec:*)
	echo KEXECED | dd of=/dev/vda conv=fsync 2>/dev/null
	cat /sys/firmware/initrd >/tmp/initrd
	visit 1 leave kexec
	;;
hibernation:*SUSPEND*)
	visit 2 leave resume
	;;
hibernation:*)
	mkswap /dev/vda
	swapon /dev/vda
	echo reboot >/sys/power/disk
	visit 1 enter hibernate
	visit 3 none hibernate
	echo "The first kernel has resumed twice."
	;;
esac
