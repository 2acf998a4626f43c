# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154  # series.sh sets series_root
# Choosing between a patch and its variants. All of it works on git's index
# alone, which needs to hold only the paths of fit_paths.

# fit_paths PATCH...: the paths that these patches and their variants touch or test.
fit_paths()
{
	local files

	mapfile -t files < <(series_with_variants "$@")
	series_paths "${files[@]}"
}

# fit_index REV PATH...: fills the index with these paths alone, which spares
# git the other 85,000.
fit_index()
{
	git read-tree --empty
	git ls-tree -r "$1" -- "${@:2}" | git update-index --index-info
}

# fit_download REV PATH...: in a partial clone, a diff makes git fetch the
# missing blobs, all in one request.
fit_download()
{
	git diff-tree -r --shortstat "$(git hash-object -t tree /dev/null)" "$1" -- "${@:2}" >/dev/null
}

# fit_git_apply PATCH [OPTION...]: like git am, it takes CRLF line ends.
fit_git_apply()
{
	local text

	text=$(<"$1")
	[[ $text != *$'\r'* ]] || text=$(series_text "$1")
	git -c apply.ignoreWhitespace=no apply --cached --whitespace=nowarn \
		"${series_excludes[@]}" "${@:2}" <<<"$text"
}

# fit_diff [--cached] REV: what has changed since REV, as export would write it.
fit_diff()
{
	git -c core.attributesFile="$series_root/scripts/series/attributes" \
		diff-index --patch --no-renames --indent-heuristic --abbrev=12 "$@"
}

# fit_misplaced PATCH <DIFF
fit_misplaced()
{
	awk -f "$series_root/scripts/series/misplaced.awk" "$1" -
}

# fit_try FILE: applies it with no fuzz and each hunk in its own function, or not at all.
fit_try()
{
	local before errors

	before=$(git write-tree) && fit_git_apply "$1" || return
	errors=$(fit_diff --cached "$before" | fit_misplaced "$1")
	[ -n "$errors" ] || return 0
	echo "$errors" >&2
	git read-tree "$before"
	return 1
}

fit_conditions()
{
	sed -n 's/\r$//; s/^Use-when: //p' "$1"
}

# fit_holds <CONDITIONS: each line is "PATH has TEXT" or "PATH lacks TEXT".
fit_holds()
{
	local path verb text found

	while read -r path verb text; do
		found=lacks
		! git grep --cached -qF -e "$text" -- "$path" || found=has
		[ "$verb" = $found ] || return
	done
}

# fit_candidates PATCH: the variants whose conditions hold, if there are any.
# Otherwise the patch itself, and then the variants without a condition.
fit_candidates()
{
	local file files conditions required=() others=("$1")

	mapfile -t files < <(series_with_variants "$1")
	for file in "${files[@]:1}"; do
		conditions=$(fit_conditions "$file")
		if [ -z "$conditions" ]; then
			others+=("$file")
		elif fit_holds <<<"$conditions"; then
			required+=("$file")
		fi
	done
	[ ${#required[@]} -gt 0 ] || required=("${others[@]}")
	printf '%s\n' "${required[@]}"
}

# fit_patch PATCH: applies the first candidate that fits, and prints its path.
# If none does, it shows the errors of the first.
fit_patch()
{
	local file error errors=()

	while read -r file; do
		if error=$(fit_try "$file" 2>&1); then
			echo "$file"
			return
		fi
		errors+=("$error")
	done < <(fit_candidates "$1")
	echo "${errors[0]}" >&2
	return 1
}

# fit_series PATCH...: prints the file chosen for each, up to the first that does not fit.
fit_series()
{
	local patch

	for patch; do
		fit_patch "$patch" || return
	done
}

# fit_groups WANTED GROUP...: prints those groups of which every patch in the lines of WANTED fits.
fit_groups()
{
	local group before patches

	for group in "${@:2}"; do
		before=$(git write-tree)
		mapfile -t patches < <(series_patches "$group" | grep -xF -e "$1")
		if [ ${#patches[@]} -gt 0 ] && fit_series "${patches[@]}" >/dev/null 2>&1; then
			echo "$group"
		else
			git read-tree "$before"
		fi
	done
}

# fit_present PATCH...: the names of those that the index already holds, judged
# by content, so that it also sees a series that came in as one commit.
fit_present()
{
	local i file files

	for ((i = $#; i > 0; i--)); do
		mapfile -t files < <(series_with_variants "${!i}")
		for file in "${files[@]}"; do
			if fit_git_apply "$file" --reverse 2>/dev/null; then
				echo "${files[0]##*/}"
				break
			fi
		done
	done | tac
}

# fit_advice COMMAND ARGUMENTS FITTING_GROUP...: ARGUMENTS are quoted for the shell.
fit_advice()
{
	if [ $# -eq 2 ]; then
		echo "No group fits as a whole."
	else
		echo "These groups fit: ${*:3}. To take only them, run:"
		echo "  $(printf %q "$1")$(printf ' --group %s' "${@:3}") $2"
	fi
}

# fit_name_variants FILE...: says which of the chosen files stand in for a patch.
fit_name_variants()
{
	local file

	for file; do
		[[ $file != "$series_root"/patches/* || ${file%/*} == "$series_dir" ]] ||
			echo "Using ${file#"$series_root"/}"
	done
}
