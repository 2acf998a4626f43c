# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Boots a scenario. Its logs and figures end up in $RUN_DIR/NAME.

TIME_STAMP='\[ *[0-9]+\.[0-9]{6}\](\[ *[TC][0-9]+\])? ?'

# scenarios_read FILE...
scenarios_read()
{
	tables_read
	ini_read scenario "$@"
}

# scenario_open NAME: checks it, and fills in its kernel.
scenario_open()
{
	local name=$1 board kernel key

	ini_open scenario "$name"
	board=${INI[scenario/$name/board]:-}
	[ -n "$board" ] || die "the scenario $name names no board"
	ini_open board "$board"
	kernel=${INI[scenario/$name/kernel]:-${INI[board/$board/arch]}}
	ini_open kernel "$kernel"
	ini_set scenario "$name" kernel "$kernel"
	[ "${INI[kernel/$kernel/arch]:-}" = "${INI[board/$board/arch]}" ] ||
		die "$name: the kernel $kernel is not for $board, which is ${INI[board/$board/arch]}"
	for key in smp timeout; do
		need_count "$name: $key" "${INI[scenario/$name/$key]:-1}"
	done
	need_count LAB_TIMEOUT_SCALE "${LAB_TIMEOUT_SCALE:-1}"
}

# The kernel would leave the other CPUs offline, and on arm it would WARN too.
scenario_check_cpus()
{
	local kernel=${INI[scenario/$1/kernel]} cpus=${INI[scenario/$1/smp]:-1} limit

	[ "$cpus" -gt 2 ] || return 0
	limit=$(config_wanted "$kernel" | sed -n 's/^CONFIG_NR_CPUS=//p')
	[[ ! $limit =~ ^[0-9]+$ || $cpus -le $limit ]] ||
		die "the kernel $kernel supports at most $limit CPUs, not $cpus" \
			"To raise the limit, build it with a fragment that has CONFIG_NR_CPUS=$cpus."
}

# scenario_boot NAME [MESSAGE]: at most once in a run. It says MESSAGE when all is
# built, and fails only if there was no boot to judge.
scenario_boot()
{
	scenario_open "$1"
	once "$RUN_DIR/$1" scenario_run "$@"
}

scenario_run()
{
	local name=$1 port command start

	scenario_check_cpus "$name"
	scenario_gather "$name"
	port=$(qemu_guest_port "${INI[scenario/$name/board]}")
	scenario_initrd "$name" "$port" >initrd.cpio
	command=$(qemu_arguments "$name" "$port")
	mapfile -t command <<<"$command"
	[ -z "${2:-}" ] || say "$2"
	start=$SECONDS
	if [ -n "${INI[scenario/$name/shell]:-}" ]; then
		watch_shell "${command[@]}"
	else
		watch_qemu "${INI[scenario/$name/timeout]:-60}" "${command[@]}" </dev/null
	fi
	echo $((SECONDS - start)) >seconds
	scenario_write_logs "$port"
	touch plugin.out
	awk -f "$LAB_ROOT/scripts/lab/ktap.awk" kernel.log guest.log >cases
	awk -f "$LAB_ROOT/scripts/lab/figures.awk" guest.log plugin.out cases >figures
}

# scenario_write_logs PORT: kernel.log, without time stamps; guest.log; console.log has both.
scenario_write_logs()
{
	cat kernel.out guest.out >console.log
	if [ -z "$1" ]; then
		say "Warning: this board and kernel have no second port, so lines of output that" \
			"have a time stamp count as the kernel's log"
		sed -n -E "s/.*($TIME_STAMP)/\\1/p" console.log >kernel.out
		sed -z -E "s/${TIME_STAMP}[^\\n]*\\n//g" console.log >guest.out
	fi
	sed -E -e 's/\r+$//' -e "s/^$TIME_STAMP//" -e '/^init: @end$/d' kernel.out >kernel.log
	sed -E 's/\r+$//' guest.out >guest.log
	rm kernel.out guest.out
}

# scenario_part NAME FUNCTION [ARG...]: prints what FUNCTION printed for the first
# scenario of this run that asked.
scenario_part()
{
	once "$RUN_DIR/.parts/$1" scenario_record "${@:2}"
	cat "$RUN_DIR/.parts/$1/output"
}

scenario_record()
{
	"$@" >output
}

# Links the kernel, the plugin and the firmware into the current directory.
scenario_gather()
{
	local kernel=${INI[scenario/$1/kernel]} sources=("$LAB_ROOT"/scripts/lab/plugin/*.c) path

	path=$(scenario_part "kernel-$kernel" kernel_build "$kernel")
	ln -s "$path" kernel
	if [[ ${#sources[@]} -gt 0 && ${INI[scenario/$1/plugin]:-} != *none ]]; then
		path=$(scenario_part plugin plugin_build)
		ln -s "$path" plugin.so
	fi
	if [ -n "${INI[board/${INI[scenario/$1/board]}/firmware]:-}" ]; then
		path=$(scenario_part firmware firmware_build)
		ln -s "$path" flash.bin
	fi
}

# scenario_initrd NAME PORT
scenario_initrd()
{
	local name=$1 arch words word

	arch=$(ini scenario "$name" userland "$(ini kernel "$(ini scenario "$name" kernel)" arch)")
	ini_open arch "$arch"
	scenario_part "rootfs-$arch" rootfs_build "$arch"

	ini_words words scenario "$name" kselftest
	for word in "${words[@]%%:*}"; do
		[ -d "$LAB_ROOT/selftests/$word" ] || tools_collection "$arch" "$word"
	done
	ini_words words scenario "$name" extras
	for word in "${words[@]}"; do
		case $word in
		kernel) install -D kernel/image root/boot/Image ;;
		compat) arch_need arm && rootfs_programs arm compat ;;
		kit)
			# shellcheck source=scripts/lab/kit/build.sh
			. "$LAB_ROOT/scripts/lab/kit/build.sh"
			kit_board "$arch" ;;
		*) die "$name: unknown extra '$word'" "Valid: kernel compat kit" ;;
		esac
	done
	rootfs_scripts root
	scenario_job "$name"
	printf %s "$2" >root/job/port
	rootfs_pack .
	cat root.cpio
	rm root.cpio
}

# Each command is a file of its own, so that no shell on the way sees its text.
scenario_job()
{
	local commands tests test i options=''

	ini_lines commands scenario "$1" run
	ini_words tests scenario "$1" kselftest
	for test in "${tests[@]}"; do
		[[ $test == *:* ]] && options+=" -t ${test@Q}" || options+=" -c ${test@Q}"
	done
	# The cases are judged one by one, and some may have to fail.
	[ -z "$options" ] || commands+=("/kselftest/run_kselftest.sh$options || true")
	mkdir -p root/job
	for i in "${!commands[@]}"; do
		printf '%s\n' "${commands[i]}" >"root/job/$((i + 1))"
	done
	[ -z "${INI[scenario/$1/shell]:-}" ] || touch root/job/shell
}

# scenario_figure NAME FIGURE: of a scenario that has booted; empty if it has none.
scenario_figure()
{
	awk -F = -v key="$2" '$1 == key { print $2 }' "$RUN_DIR/$1/figures"
}

# scenario_said NAME WORD: the text of init's line "@WORD text".
scenario_said()
{
	sed -n "s/^@$2 //p" "$RUN_DIR/$1/guest.log" | tail -n 1
}

# The archives are large, and only a failure needs to be repeated by hand.
scenarios_tidy()
{
	[ -z "${RUN_DIR:-}" ] || rm -rf "$RUN_DIR/.parts"
}
