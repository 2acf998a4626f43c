#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: with-report LINE COMMAND...
# Runs COMMAND while sysfs shows LINE as the spectre_v2 report, to stand in for
# a machine that QEMU cannot be or a kernel that lies.

report=/sys/devices/system/cpu/vulnerabilities/spectre_v2

printf '%s\n' "$1" >/tmp/report
shift
mount --bind /tmp/report $report || exit
"$@"
status=$?
umount $report
exit $status
