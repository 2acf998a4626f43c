#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# on-board SCRIPT ARG...: runs a script of the kit in /board, which has only klibc's shell.
set -e

if [ ! -e /board/proc/self ]; then
	for dir in dev proc sys tmp; do
		mount --bind /$dir /board/$dir
	done
fi
script=$1
shift
exec chroot /board /bin/sh "/ibpb-kit/$script" "$@"
