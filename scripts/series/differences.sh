# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154  # series.sh sets the series_* variables
# How the other bases differ from the first, and each variant from its patch.
# patches/differences has an entry for each, with its reason on indented lines:
#   WHERE DIGEST SUBJECT
# The digest covers only the difference, so a fix that reaches both sides keeps it.

# differences_index DIR: "SUBJECT<tab>GROUP<tab>FILE" for each patch, in order.
differences_index()
{
	local line group=''

	series_text "$1/series" | while read -r line; do
		case $line in
		'# group: '*) group=${line#'# group: '} ;;
		'#'* | '') ;;
		*) printf '%s\t%s\t%s\n' "$(series_subject "$1/$line")" "$group" "$1/$line" ;;
		esac
	done
}

# differences_between OLD NEW: in the message and in what the patches add, remove or test.
differences_between()
{
	local essence=$series_root/scripts/series/essence.awk

	diff <(awk -f "$essence" "$1") <(awk -f "$essence" "$2") | grep '^[<>]' || true
}

# differences_entry WHERE SUBJECT DIFFERENCE
differences_entry()
{
	[ -n "$3" ] || return 0
	echo "$1 $(sha256sum <<<"$3" | cut -c1-8) $2"
	echo $'\t'"${3//$'\n'/$'\n\t'}"
}

# differences_of_base BASE FIRST_INDEX INDEX
differences_of_base()
{
	local subject group file
	local -A first=() first_group=()

	while IFS=$'\t' read -r subject group file; do
		first[$subject]=$file first_group[$subject]=$group
	done <<<"$2"
	while IFS=$'\t' read -r subject group file; do
		if [ -z "${first[$subject]:-}" ]; then
			differences_entry "$1" "$subject" "Only $1 has this patch."
			continue
		fi
		differences_entry "$1" "$subject" "$(differences_between "${first[$subject]}" "$file"
			[ "$group" = "${first_group[$subject]}" ] || echo "It is in the group $group.")"
	done <<<"$3"
	while IFS=$'\t' read -r subject group file; do
		! series_is_partial "$1" || [[ $3 == *$'\t'"$group"$'\t'* ]] || continue
		[[ $'\n'$3 == *$'\n'"$subject"$'\t'* ]] || differences_entry "$1" "$subject" "$1 lacks this patch."
	done <<<"$2"
	differences_entry "$1" "(the order of the patches)" "$(
		diff <(cut -f 1 <<<"$2" | grep -xF -f <(cut -f 1 <<<"$3")) \
			<(cut -f 1 <<<"$3" | grep -xF -f <(cut -f 1 <<<"$2")) | grep '^[<>]')"
}

# differences_of_variants BASE DIR: a variant needs a reason even if only its context differs.
differences_of_variants()
{
	local file name

	for file in "$2"/variants/*/*.patch; do
		[ -f "$file" ] || continue
		name=${file%/*}
		[ "$(series_subject "$file")" = "$(series_subject "$2/${file##*/}" 2>/dev/null)" ] ||
			series_die "${file#"$series_root"/} stands in for no patch" \
				"It needs the file name and the subject of one."
		differences_entry "$1/${name##*/}" "$(series_subject "$file")" \
			"$(differences_between "$2/${file##*/}" "$file" | grep . || echo "Only the context differs.")"
	done
}

# Prints an entry for each difference, with the difference in place of the reason.
differences_find()
(
	local base first='' index

	for base in $(series_bases); do
		series_select "$base"
		[ -e "$series_dir/series" ] || continue
		index=$(differences_index "$series_dir")
		[ -z "$first" ] || differences_of_base "$base" "$first" "$index"
		first=${first:-$index}
		differences_of_variants "$base" "$series_dir" || exit
	done
)

# differences_compare check|record: "check" prints complaints, and "record" a new record.
differences_compare()
{
	local found record=$series_root/patches/differences

	found=$(differences_find) || return
	[ -e "$record" ] || record=/dev/null
	series_text "$record" | awk -v mode="$1" '
		/^#/ || !NF { next }
		/^[^ \t]/ {
			key = $0
			sub(/ [^ ]*/, "", key)
			if (side == "found")
				order[++count] = key
			head[side, key] = $0
			next
		}
		{ text[side, key] = text[side, key] $0 "\n" }
		END {
			for (i = 1; i <= count; i++) {
				key = order[i]
				if (mode == "record")
					printf "\n%s\n%s", head["found", key], text["recorded", key]
				else if (!(("recorded", key) in head))
					print "not recorded: " head["found", key]
				else if (head["recorded", key] != head["found", key])
					print "differs in another way than recorded: " head["found", key]
				else if (text["recorded", key] == "")
					print "has no reason: " head["found", key]
				delete head["recorded", key]
			}
			for (key in head)
				if (mode == "check" && key ~ /^recorded/)
					print "recorded, but no longer differs: " head[key]
		}' side=recorded - side=found <(echo "$found")
}
