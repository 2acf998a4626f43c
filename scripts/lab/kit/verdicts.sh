# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Turns the kselftests' output into a few lines for each program.

MAX_DETAILS=8
KSFT_SKIP=4

# detail TEXT: for the lines below the program's. Each text is kept once.
detail()
{
	case $details in
	*"  $1$NEWLINE"*) return ;;
	esac
	nr_details=$((nr_details + 1))
	[ "$nr_details" -gt $MAX_DETAILS ] || details="$details  $1$NEWLINE"
}

# program_verdict EXIT_STATUS
program_verdict()
{
	if [ "$1" -ne 0 ] && [ "$1" -ne $KSFT_SKIP ] && [ "$failed" -eq 0 ]; then
		failed=1
		detail "failed: exit status $1"
	elif [ $((passed + failed + skipped)) -lt "$planned" ] && [ "$1" -ne $KSFT_SKIP ]; then
		failed=$((failed + 1))
		detail "failed: not all $planned cases ran"
	fi
	verdict=pass
	[ "$passed" -gt 0 ] || verdict=skip
	[ "$failed" -eq 0 ] || verdict=FAIL
	printf 'test %-24s %s  %d passed, %d failed, %d skipped\n%s' \
		"$name" $verdict "$passed" "$failed" "$skipped" "$details"
	[ "$nr_details" -le $MAX_DETAILS ] || echo "  and more: see run --verbose $name"
	all_passed=$((all_passed + passed)) all_failed=$((all_failed + failed))
	all_skipped=$((all_skipped + skipped))
}

# verdicts VERBOSE <OUTPUT: fails if a case did.
verdicts()
{
	NEWLINE='
'
	all_passed=0 all_failed=0 all_skipped=0
	while IFS= read -r line; do
		[ -z "$1" ] || printf '%s\n' "$line" >&2
		case $line in
		'@begin '*) name=${line#* } planned=0 passed=0 failed=0 skipped=0 details='' nr_details=0 ;;
		'ok '*'# SKIP'* | '1..0 # SKIP'*)
			skipped=$((skipped + 1))
			detail "skipped:${line#*# SKIP}" ;;
		1..[0-9]*) planned=${line#1..} planned=${planned%%[!0-9]*} ;;
		'ok '*) passed=$((passed + 1)) ;;
		'not ok '*)
			failed=$((failed + 1))
			detail "failed: ${line#not ok * }" ;;
		'# '*.c:[0-9]*:Expected*) detail "${line#'# '}" ;;
		'@end '*) program_verdict "${line#* }" ;;
		esac
	done
	printf '%-13s%s\n' Tests: "$all_passed passed, $all_failed failed, $all_skipped skipped"
	[ $all_failed -eq 0 ]
}
