#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: ibpbctl-naps SLEEPER PEER ROUNDS
# In each round, one CPU runs a process in the cgroup SLEEPER, then one in PEER, and
# then idles. The sleeper wakes its peer before each nap, because two timers would drift
# past each other. It is a real-time task, so the peer cannot preempt it.

mkfifo /tmp/wake.$$ || exit
ibpbctl-in "$2" cat /tmp/wake.$$ >/dev/null &
# Let the peer reach its first read, or the two would take turns as they start.
exec >/tmp/wake.$$
usleep 100000
# shellcheck disable=SC2016 # The inner shell expands it.
chrt -f 1 ibpbctl-in "$1" sh -c 'for i in $(seq "$1"); do echo; read -t 0.01 i; done; true' \
	sh "$3" <>/never-written || exit
exec >&-
wait $!
