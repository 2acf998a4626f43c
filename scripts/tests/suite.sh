# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What scripts/test can run: the lint, the checks below checks/, and the scenarios.

declare -gA SUITE_KIND=() SUITE_GROUPS=() SUITE_FILE=()
SUITE=()

# suite_add NAME KIND GROUP...
suite_add()
{
	[ -z "${SUITE_KIND[$1]:-}" ] || die "$1 is both a ${SUITE_KIND[$1]} and a $2"
	SUITE+=("$1")
	SUITE_KIND[$1]=$2
	SUITE_GROUPS[$1]=${*:3}
}

# suite_tier VARIABLE SCENARIO: stores slow, ci or nothing. That follows from its own
# kernel, and from those of the scenarios whose results it needs.
suite_tier()
{
	local word words kernel others=()

	ini_words words scenario "$2" expect
	! suite_is_ours "$2" || words+=("${INI[scenario/$2/control]:-}:")
	for word in "${words[@]//[()]/}"; do
		[[ $word != *:* || -z ${INI_FILE[scenario/${word%%:*}]:-} ]] || others+=("${word%%:*}")
	done
	printf -v "$1" ''
	for word in "$2" "${others[@]}"; do
		scenario_open "$word"
		kernel=kernel/${INI[scenario/$word/kernel]}
		[[ ${!1} == slow || ${INI[$kernel/quick]:-} == yes ]] || printf -v "$1" ci
		[ "${INI[$kernel/slow]:-}" != yes ] || printf -v "$1" slow
	done
}

suite_find()
{
	local name file groups tier

	for name in $(ini_names scenario); do
		scenario_open "$name"
		ini_words groups scenario "$name" groups
		file=${INI_FILE[scenario/$name]##*/}
		[[ " ${groups[*]} " == *" ${file%.ini} "* ]] || groups+=("${file%.ini}")
		suite_tier tier "$name"
		[[ $tier != ci ]] || suite_is_ours "$name" || tier=''
		[[ -z $tier || " ${groups[*]} " == *" "@(slow|"$tier")" "* ]] || groups+=("$tier")
		suite_add "$name" scenario scenarios "${groups[@]}"
	done
	for file in "$LAB_ROOT"/scripts/tests/checks/{,*/}*; do
		# A check may have lost its execute permission; an editor's backup is no check.
		[[ -f $file && ( -x $file || ${file##*/} != *[.~]* ) ]] || continue
		read -ra groups < <(sed -n 's/^# groups: //p' "$file") || true
		suite_add "${file##*/}" check checks "${groups[@]}"
		SUITE_FILE[${file##*/}]=$file
	done
	suite_add lint-quick lint
	suite_add lint lint ci
	for name in prefixes configs docs; do
		suite_add "lint-$name" lint maintainer slow
	done
}

# A user's own scenario runs by default unless it is slow, whatever it inherits.
suite_is_ours()
{
	[[ ${INI_FILE[scenario/$1]:-$LAB_ROOT/scripts/tests/} == "$LAB_ROOT"/scripts/tests/* ]]
}

# suite_select ARRAY quick|ci|all WORD...: a slow test needs "all", its own name or
# the word "slow". The group ci is left out only of the quick tier, without a WORD.
suite_select()
{
	local -n chosen=$1
	local tier=$2 name word groups wanted
	local -A known=()

	shift 2
	[[ $tier != quick || $# -eq 0 ]] || tier=ci
	[ $# -gt 0 ] || set -- '*'
	for name in "${SUITE[@]}"; do
		groups=" ${SUITE_GROUPS[$name]} " wanted=''
		for word; do
			# shellcheck disable=SC2053 # it is a glob
			[[ $name == $word || $groups == *" $word "* ]] || continue
			known[$word]=yes
			[[ $tier != all && $groups == *' slow '* && $word != "$name" && $word != slow ]] ||
				wanted=yes
		done
		[[ $tier != quick || $groups != *' ci '* ]] || ! suite_is_ours "$name" || wanted=''
		[ -z "$wanted" ] || chosen+=("$name")
	done
	for word; do
		[[ -n $word && -n ${known[$word]:-} ]] || die "no test or group is named '$word'" \
			"$(xargs -n 1 <<<"${SUITE_GROUPS[*]}" | sort -u | xargs echo Groups: | fmt -w 90)" \
			"$(echo Tests: "${SUITE[@]}" | fmt -w 90)"
	done
	[ ${#chosen[@]} -gt 0 ] || die "only slow tests match; add --all"
}

# Each kernel's first scenario leads, so that the jobs build different kernels
# and do not all wait for one.
suite_in_start_order()
{
	local name kernel later=()
	local -A started=()

	for name; do
		kernel=${INI[scenario/$name/kernel]:-}
		if [[ -n $kernel && -z ${started[$kernel]:-} ]]; then
			started[$kernel]=yes
			echo "$name"
		else
			later+=("$name")
		fi
	done
	[ ${#later[@]} -eq 0 ] || printf '%s\n' "${later[@]}"
}

suite_list()
{
	local name

	for name; do
		printf '%-40s %-14s %s\n' "$name" "${INI[scenario/$name/kernel]:--}" "${SUITE_GROUPS[$name]}"
	done
}

# The suite_judge_* functions print faults, like scenario_judge.
suite_judge_scenario()
{
	scenario_judge "$1"
}

suite_judge_lint()
{
	local part=()

	case $1 in
	lint-quick) part=(layout series bases shell checkpatch) ;;
	lint-*) part=("${1#lint-}") ;;
	esac
	bash "$LAB_ROOT/scripts/lint" "${part[@]}" >"$2" 2>&1 || {
		echo "exit status $?"
		grep -a -A 3 '^not ok' "$2" || tail -n 12 "$2"
	}
}

suite_judge_check()
{
	local command=("${SUITE_FILE[$1]}") status=0

	[ -x "${command[0]}" ] || command=(bash "${command[0]}")
	timeout --foreground $((3600 * ${LAB_TIMEOUT_SCALE:-1})) "${command[@]}" >"$2" 2>&1 || status=$?
	grep -a -E '^not ok|^ok .*# SKIP' "$2" && return
	[ $status -eq 0 ] || echo "exit status $status"
	grep -a -q '^ok' "$2" || echo "it checked nothing"
}

# suite_run NAME: prints its result in one piece, and leaves a mark if it passed.
suite_run()
{
	local name=$1 kind=${SUITE_KIND[$1]} start=$SECONDS log=$RUN_DIR/$1.log note
	local faults=$RUN_DIR/$1.faults status

	attempt status "suite_judge_$kind" "$name" "$log" >"$faults" 2>&1 </dev/null
	if [ "$status" -eq 130 ]; then
		echo "STOP $name (SIGINT)"
		return
	fi
	[[ $status -eq 0 || -s $faults ]] || echo "the lab failed with status $status" >"$faults"
	note="$((SECONDS - start)) s"
	if [ -e "$RUN_DIR/$name/seconds" ]; then
		note="$(<"$RUN_DIR/$name/seconds") s" log=$RUN_DIR/$name/console.log
	elif [ "$kind" = check ]; then
		note+=", $(grep -a -c -E '^(not )?ok' "$log" || true) cases"
	fi
	if [ -s "$faults" ]; then
		note=$(
			echo "FAIL $name ($note)"
			sed -e 's/^/     /' -e '20{s/.*/     .../;q}' "$faults"
			[ ! -e "$log" ] || echo "     Log: $log"
		)
		echo "$note"
	else
		note=$(
			echo "ok   $name ($note)"
			[ "$kind" != check ] || sed -n 's/^# Note: /     /p' "$log"
		)
		echo "$note"
		rm -f "$faults" "$RUN_DIR/$name/initrd.cpio"
		touch "$RUN_DIR/$name.passed"
	fi
}

# suite_summary COMMAND NAME...: COMMAND runs a test again, given its name.
suite_summary()
{
	local name failed=()

	for name in "${@:2}"; do
		[ -e "$RUN_DIR/$name.passed" ] || failed+=("$name")
	done
	[ ${#failed[@]} -eq 0 ] || echo "To repeat:$1$(printf ' %q' "${failed[@]}")"
	echo "$(($# - 1 - ${#failed[@]})) passed, ${#failed[@]} failed"
	[ ${#failed[@]} -eq 0 ]
}
