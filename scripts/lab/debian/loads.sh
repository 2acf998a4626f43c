# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The loads on a running Debian guest: eight clients on the host, or a user's job.

LOADS_CLIENTS=8

# The requests in one run of each load.
declare -gA LOADS_REQUESTS=([idle]=1 [pgbench]=400 [select]=2000 [container]=400 [php]=600
	[journal]=600 [static]=4000 [redis]=10000 [pipelines]=40 [build]=12 [machine]=1)

LOADS_POSTGRESQL=$CACHE/built/postgresql

loads_need()
{
	packages_need apache2-utils redis-tools
	loads_need_postgresql
}

# The package, which also has pgbench, would start a server on the host, so it is only unpacked.
loads_need_postgresql()
{
	packages_need libpq5
	cached "$LOADS_POSTGRESQL" loads_fetch_postgresql
}

# The file "libraries" names the packages that the server needs, less those of its JIT compiler.
loads_fetch_postgresql()
{
	local version=15

	[ "$(packages_host)" = bookworm ] || version=17
	packages_download "$1/work" "$(dpkg --print-architecture)" postgresql-$version
	dpkg-deb -x "$1"/work/*.deb "$1"
	dpkg-deb -f "$1"/work/*.deb Depends | grep -o -P '(^|, )\K(lib(?!llvm)[^ ,]+|tzdata)' >"$1/libraries"
	rm -rf "$1/work" "$1"/usr/lib/postgresql/*/lib/bitcode
}

# loads_pgbench PORT ARG...: the caller's PG* variables must not steer it elsewhere.
loads_pgbench()
{
	timeout --foreground "$MACHINE_SECONDS" env -i "$LOADS_POSTGRESQL"/usr/lib/postgresql/*/bin/pgbench \
		-h 127.0.0.1 -p "$1" -U bench "${@:2}" bench
}

loads_fill()
{
	loads_pgbench "$1" --initialize
}

# loads_transactions SERVICE REQUESTS ARG...
loads_transactions()
{
	loads_pgbench "$(machine_port "$1")" --no-vacuum -c $LOADS_CLIENTS -t $(($2 / LOADS_CLIENTS)) "${@:3}"
}

# loads_pages PATH REQUESTS: ab succeeds whatever the answers were, so read its report.
loads_pages()
{
	ab -q -k -s "$MACHINE_SECONDS" -c $LOADS_CLIENTS -n "$2" "http://127.0.0.1:$(machine_port nginx)$1" |
		awk '{ print } /^Non-2xx|^Failed requests: *[1-9]/ { bad = 1 } END { exit bad }'
}

loads_start_container()
{
	machine_run 'crun run --detach --bundle /srv/db db >/var/log/db.log 2>&1'
}

# crun returns before the database in it takes connections.
loads_await_container()
{
	machine_await 'the container' machine_run 'grep "ready to accept" /var/log/db.log'
}

# The services and two users, all at once.
loads_machine()
{
	local part parts=()

	for part in "pgbench 200" "container 96" "php 300" "build 12" "pipelines 40"; do
		loads_run "${part% *}" "${part#* }" &
		parts+=($!)
	done
	for part in "${parts[@]}"; do
		wait "$part" || return
	done
}

# loads_run LOAD REQUESTS
loads_run()
{
	case $1 in
	idle) sleep 5 ;;
	pgbench) loads_transactions postgresql "$2" ;;
	select) loads_transactions postgresql "$2" --select-only ;;
	container) loads_transactions container "$2" ;;
	php) loads_pages /account "$2" ;;
	journal) loads_pages /account-journal "$2" ;;
	static) loads_pages / "$2" ;;
	redis) timeout --foreground "$MACHINE_SECONDS" redis-benchmark -q -h 127.0.0.1 \
		-p "$(machine_port redis)" -c $LOADS_CLIENTS -n $(($2 / 2)) -t set,get ;;
	pipelines) machine_run "/usr/lib/lab/pipelines $2" alice ;;
	build) machine_run "/usr/lib/lab/build $2" bob ;;
	machine) loads_machine ;;
	esac
}

# loads_warm LOAD: a short run, which also logs its user in.
loads_warm()
{
	local requests=$((LOADS_REQUESTS[$1] / 10))

	[ $requests -eq 0 ] || logged loads.log "warming up for $1" loads_run "$1" $requests
}

# loads_count WINDOW LOAD: runs it in a window of the plugin.
loads_count()
{
	local requests=${LOADS_REQUESTS[$2]} window release report

	rm -f window window.input
	mkfifo window window.input
	machine_run "count-window $1 sh -c 'echo open; read -r _'" <window.input >window &
	window=$!
	exec {release}>window.input {report}<window
	read -r -u "$report" _ || die "the window $1 did not open" "Log: $PWD/guest.out"
	logged loads.log "the load $1" loads_run "$2" "$requests"
	echo >&"$release"
	sed -n "/^@window /s/\$/ ops=$requests/p" <&"$report" >>guest.log
	exec {release}>&- {report}<&-
	wait $window
}
