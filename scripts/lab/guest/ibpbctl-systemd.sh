#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: ibpbctl-systemd restart UNIT | daemon-reload | show --value -p PROPERTY -- UNIT
# Stands in for systemctl. A service exists if /lib/systemd/system has a file or an alias
# of that name, and consists of the drop-ins that the last reload saw.

for unit; do :; done
file=/lib/systemd/system/$unit
[ ! -L "$file" ] || unit=$(readlink "$file")
cgroup=/system.slice/$unit

# commands PROPERTY: each with its prefix.
commands()
{
	grep -hs "^$1=" /tmp/loaded/"$unit".d/*.conf | cut -d = -f 2- | while read -r line; do
		printf '%s\n' "${line%\%n*}$unit${line#*%n}"
	done
}

case $1:$4 in
daemon-reload:) rm -rf /tmp/loaded && cp -r /etc/systemd/system /tmp/loaded ;;
show:LoadState) if [ -e "$file" ]; then echo loaded; else echo not-found; fi ;;
show:Id) printf '%s\n' "$unit" ;;
show:ControlGroup) [ ! -d "/sys/fs/cgroup$cgroup" ] || printf '%s\n' "$cgroup" ;;
show:Root*) sed -n "s/^$4=//p" "$file" ;;
show:Exec*) commands "$4" | sed -E 's/^[-+]*([^ ]*)(.*)/{ path=\1 ; argv[]=\1\2 ; pid=0 }/' ;;
restart:)
	while [ -d "/sys/fs/cgroup$cgroup" ] && ! rmdir "/sys/fs/cgroup$cgroup" 2>/dev/null; do
		echo 1 >"/sys/fs/cgroup$cgroup/cgroup.kill"
	done
	{ commands ExecCondition && commands ExecStartPre; } | while read -r command; do
		# shellcheck disable=SC2086 # It has the words.
		ibpbctl-in "$cgroup" ${command#*+} || [ "${command#-}" != "$command" ] || exit
	done && ibpbctl-sleeper "$cgroup" >/dev/null
	;;
*) exit 1 ;;
esac
