# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Times Debian's PostgreSQL on the host's own kernel, with and without a barrier between
# its processes. The server is private: it has its own directory and socket, and no TCP port.

HOST_PAIRS=7
HOST_SECONDS=4
HOST_LOADS=(pgbench select control)
declare -gA HOST_OPTIONS=([pgbench]='-c 8' [select]='-c 8 -S' [control]='-c 1 -S')

HOST_CPU_DIR=/sys/devices/system/cpu

# host_speculation PID
host_speculation()
{
	sed -n 's/^SpeculationIndirectBranch:\t//p' "/proc/$1/status"
}

# The standard prctl must be what switches the barrier on, and nothing else may have done so.
host_check()
{
	local report mode

	report=$(cat "$HOST_CPU_DIR/vulnerabilities/spectre_v2" 2>/dev/null) || report=nothing
	[[ $(uname -m) == x86_64 && $report == *'IBPB: conditional'* ]] ||
		die "--host needs an x86-64 host with a conditional IBPB" "Its spectre_v2 says: $report"
	mode=$(cat "$HOST_CPU_DIR/ibpb_mode" 2>/dev/null) || mode=arch
	[ "$mode" = arch ] || die "--host needs a kernel without ibpb=, and this one has ibpb=$mode"
	[ "$(host_speculation $$)" = 'conditional enabled' ] ||
		die "this shell has barriers already, so nothing can run without them" \
			"Its SpeculationIndirectBranch is '$(host_speculation $$)'."
	mapfile -t host_cpus < <(taskset -c -p $$ | sed 's/.* //' | tr , '\n' |
		awk -F - '{ for (cpu = $1; cpu <= $NF; cpu++) print cpu }')
	[ ${#host_cpus[@]} -ge 2 ] || die "--host needs two CPUs: one for the server, and one for pgbench"
	[ "$(df -m --output=avail /dev/shm | tail -n 1)" -ge 600 ] || die "--host needs 600 MB in /dev/shm"
}

# host_exec CPU COMMAND...: use a subshell. PostgreSQL refuses to run as root.
host_exec()
{
	local user=()

	[ $UID -ne 0 ] || user=(--reuid nobody --regid nogroup --clear-groups)
	exec env -i -C "$host_data" PATH="$host_bin:/usr/bin:/bin" PGHOST="$host_data" PGDATABASE=postgres \
		setpriv "${user[@]}" --pdeathsig QUIT taskset -c "$@"
}

host_pgbench()
(
	host_exec "${host_cpus[-1]}" pgbench "$@"
)

# host_start with|without: the server's children inherit its request.
host_start()
{
	# prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, PR_SPEC_DISABLE)
	local request=(perl -e 'syscall(157, 53, 1, 4, 0, 0) == 0 and exec @ARGV; die "$!\n"')
	local expected='conditional disabled'

	[ "$1" = with ] || request=() expected='conditional enabled'
	host_exec "${host_cpus[0]}" "${request[@]}" postgres -D db -h '' -k "$host_data" \
		>>"$RUN_DIR/host.log" 2>&1 </dev/null &
	host_server=$!
	until grep -q -s '^ready' "$host_data/db/postmaster.pid"; do
		kill -0 "$host_server" 2>/dev/null || die_with_log "the server did not start" "$RUN_DIR/host.log"
		sleep 0.1
	done
	[ "$(host_speculation "$host_server")" = "$expected" ] ||
		die "the server $1 barriers has '$(host_speculation "$host_server")', not '$expected'"
}

# host_stop SIGNAL
host_stop()
{
	[ -z "$host_server" ] || { kill -s "$1" "$host_server" && wait "$host_server"; } 2>/dev/null || true
	host_server=''
}

host_close()
{
	trap '' INT TERM HUP
	host_stop QUIT
	rm -rf "$host_programs" "$host_data"
}

# The programs are copied, because the server's user may not be able to enter the cache.
host_open()
{
	local libraries

	loads_need_postgresql
	mapfile -t libraries <"$LOADS_POSTGRESQL/libraries"
	packages_need perl "${libraries[@]}"
	host_server='' host_programs='' host_data=''
	trap host_close EXIT
	host_programs=$(mktemp -d /tmp/ibpb-lab.XXXXXX)
	host_data=$(mktemp -d /dev/shm/ibpb-lab.XXXXXX)
	cp -r "$LOADS_POSTGRESQL/usr" "$host_programs"
	chmod -R a+rX "$host_programs"
	[ $UID -ne 0 ] || chown nobody "$host_data"
	host_bin=$(echo "$host_programs"/usr/lib/postgresql/*/bin)

	(host_exec "${host_cpus[0]}" initdb -A trust db) >>"$RUN_DIR/host.log" 2>&1 ||
		die_with_log "initdb failed" "$RUN_DIR/host.log"
	host_start without
	logged "$RUN_DIR/host.log" "filling the database" host_pgbench --initialize --scale 8
	host_stop INT
}

# host_time with|without: adds each load's transactions per second to its file.
host_time()
{
	local load options

	host_start "$1"
	logged "$RUN_DIR/host.log" "warming up" host_pgbench -c 8 -S -T 1
	for load in "${HOST_LOADS[@]}"; do
		read -ra options <<<"${HOST_OPTIONS[$load]}"
		host_pgbench --no-vacuum -T $HOST_SECONDS "${options[@]}" 2>>"$RUN_DIR/host.log" |
			awk '/^tps = / && $3 > 0 { print $3; found = 1 } END { exit !found }' >>"$RUN_DIR/$load.$1" ||
			die_with_log "the load $load failed" "$RUN_DIR/host.log"
	done
	host_stop INT
}

# host_spread NAME <NUMBERS: prints their median and range as figures.
host_spread()
{
	sort -g | awk -v name="$1" '{ value[NR] = $1 }
		END { printf "%s=%.3f\n%s_min=%.3f\n%s_max=%.3f\n", name, value[int(NR / 2) + 1],
			name, value[1], name, value[NR] }'
}

# host_measure FIGURES: the order inside a pair alternates, so that a drift favours neither.
host_measure()
{
	local pair load order=(with without)

	host_check
	host_open
	for pair in $(seq $HOST_PAIRS); do
		say "Timing pair $pair of $HOST_PAIRS"
		host_time "${order[pair % 2]}"
		host_time "${order[1 - pair % 2]}"
	done
	for load in "${HOST_LOADS[@]}"; do
		host_spread "$load.with" <"$RUN_DIR/$load.with"
		host_spread "$load.without" <"$RUN_DIR/$load.without"
		paste "$RUN_DIR/$load".{without,with} | awk '{ print $1 / $2 }' | host_spread "$load.gain"
	done >"$1"
}

# host_print FIGURES
host_print()
{
	local load

	echo "$(sed -n '/^model name/ { s/.*: //p; q }' /proc/cpuinfo), Linux $(uname -r)"
	cat "$HOST_CPU_DIR/vulnerabilities/spectre_v2"
	printf '\nTransactions per second, medians of %d alternating pairs\n' $HOST_PAIRS
	printf '%-8s %-8s %14s %8s   %s\n' Load Options 'With barriers' Without 'Gain (range of the pairs)'
	for load in "${HOST_LOADS[@]}"; do
		awk -F = -v load="$load" -v options="${HOST_OPTIONS[$load]}" '{ value[$1] = $2 }
			END { printf "%-8s %-8s %14.0f %8.0f   %.2fx (%.2f to %.2f)\n", load, options,
				value[load ".with"], value[load ".without"], value[load ".gain"],
				value[load ".gain_min"], value[load ".gain_max"] }' "$1"
	done
	echo
	echo "The control has no switch between processes. Unless its gain is near 1, the host was"
	echo "busy, or the request also turned STIBP on, and the other gains are not the barrier's alone."
}
