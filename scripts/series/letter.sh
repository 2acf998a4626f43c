# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The part of a cover letter that its author writes: all that is above the shortlog.

# letter_text FILE: without the count of patches, which is each base's own.
letter_text()
{
	# Not a pipeline, which would fail if sed quits before all is written.
	[ ! -e "$1" ] || sed -e '1,/^$/s/^Subject: \[PATCH[^]]*\] /Subject: /' \
		-e '/^---$/{N;/ ([0-9]*):$/Q}' <(series_text "$1" 2>/dev/null)
}

# letter_merge OWN OLD NEW DIR: prints the text of OWN with the change from OLD to NEW.
# A conflict leaves its markers there. DIR is for scratch files.
letter_merge()
{
	letter_text "$1" >"$4/own.txt"
	letter_text "$2" >"$4/old.txt"
	letter_text "$3" >"$4/new.txt"
	git merge-file -p -L "this letter" -L "before the change" -L "after the change" \
		"$4"/{own,old,new}.txt || [ $? -lt 128 ]
}

# letter_with_text FILE TEXT_FILE: prints FILE with that text in place of its own.
letter_with_text()
{
	local count

	count=$(sed -n '1,/^$/s|^Subject: \[PATCH[^]]* \([0-9]*/[0-9]*\)\].*|\1|p' "$1")
	series_text "$2" | sed -e "1,/^\$/s|^Subject: |&[PATCH $count] |" -e "\$a\\"
	series_text "$1" | tail -n "+$(($(letter_text "$1" | wc -l) + 1))"
}
