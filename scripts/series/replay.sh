# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Planning the rebase that repeats a change of one series on another. The current
# repository has the branches "old" and "new", both on top of the tag "source".

# replay_pairs: "NEW_COMMIT OLD_COMMIT" in the new order, with no old commit for an
# added patch. A patch is known by its subject or, if that changed, by git range-diff.
replay_pairs()
{
	awk '
		{ subject = substr($0, length($1) + 2) }
		input == "old" { old[subject] = $1; name[$1] = subject }
		input == "new" { order[++count] = $1; name[$1] = subject; kept[subject] }
		input == "ranges" && $3 ~ /^[!=]$/ && !(name[$2] in kept) { reworded[$5] = $2 }
		END {
			for (i = 1; i <= count; i++)
				print order[i], name[order[i]] in old ? old[name[order[i]]] : reworded[order[i]]
		}' input=old <(git log --format='%H %s' source..old) \
		input=new <(git log --reverse --format='%H %s' source..new) \
		input=ranges <(git -c core.abbrev=40 range-diff -s --no-color --creation-factor=100 source old new)
}

replay_subject()
{
	git log -1 --format=%s "$1"
}

# replay_same_diff COMMIT COMMIT
replay_same_diff()
{
	[ "$(git diff-tree -p "$1" | git patch-id --verbatim | cut -c1-40)" = \
		"$(git diff-tree -p "$2" | git patch-id --verbatim | cut -c1-40)" ]
}

# replay_reworded COMMIT OLD NEW OWN: a copy of COMMIT, whose message is that of OWN
# with the change from OLD to NEW. A conflict leaves its markers in the message.
replay_reworded()
{
	local side names=(old new own)

	for side in 0 1 2; do
		git log -1 --format=%B "${@:side + 2:1}" >".git/message-${names[side]}"
	done
	git merge-file -L "this series" -L "before the change" -L "after the change" \
		.git/message-{own,old,new} || true
	{
		git cat-file commit "$1" | sed '/^$/q'
		git stripspace <.git/message-own
	} | git hash-object -t commit -w --stdin
}

# replay_fix OLD NEW: prints a commit with what NEW changes in the patch OLD, if anything.
replay_fix()
{
	git checkout -q -f --detach "$2^"
	git cherry-pick -n -X theirs "$1" >/dev/null 2>&1 || git add -A -f .
	[ "$(git write-tree)" = "$(git rev-parse "$2^{tree}")" ] ||
		git commit-tree -m "The change to: $(replay_subject "$2")" \
			-p "$(git commit-tree -m before "$(git write-tree)")" "$2^{tree}"
	git reset -q --hard
}

# replay_patch NEW OLD OWN: the steps for a patch that both series have.
replay_patch()
{
	local commit=$3 fix=''

	if ! replay_same_diff "$2" "$1"; then
		if replay_same_diff "$2" "$3"; then
			commit=$1
		else
			fix=$(replay_fix "$2" "$1")
		fi
	fi
	commit=$(replay_reworded "$commit" "$2" "$1" "$3")
	echo "pick $commit $(replay_subject "$1")"
	[ -z "$fix" ] || echo "fixup $fix The change to: $(replay_subject "$1")"
	! grep -q '^<<<<<<< ' .git/message-own ||
		echo "exec echo 'The message has a conflict: resolve it with git commit --amend'; false"
}

# replay_plan RANGE PAIRS: prints the to-do list for the series in RANGE. A patch that only
# this series has stays behind the one that it follows.
replay_plan()
{
	local commit subject new old anchor=start
	local -A own=() is_old=() new_of=() followers=()

	while read -r commit subject; do
		is_old[$subject]=$commit
	done < <(git log --format='%H %s' source..old)
	while read -r new old; do
		[ -z "$old" ] || new_of[$old]=$new
	done <<<"$2"
	while read -r commit subject; do
		old=${is_old[$subject]:-}
		if [ -z "$old" ]; then
			followers[$anchor]+="pick $commit $subject"$'\n'
		elif [ -n "${new_of[$old]:-}" ]; then
			own[$old]=$commit anchor=$old
		else
			echo "Dropping: $subject" >&2
		fi
	done < <(git log --reverse --format='%H %s' "$1")

	printf %s "${followers[start]:-}"
	while read -r new old; do
		if [ -z "$old" ]; then
			echo "Adding: $(replay_subject "$new")" >&2
			echo "pick $new $(replay_subject "$new")"
		elif [ -n "${own[$old]:-}" ]; then
			replay_patch "$new" "$old" "${own[$old]}" </dev/null
			printf %s "${followers[$old]:-}"
		elif ! replay_same_diff "$old" "$new"; then
			echo "Not carried, because this series lacks the patch: $(replay_subject "$new")" >&2
		fi
	done <<<"$2"
}

# replay_continue: goes on with the rebase for as long as rerere resolves its conflicts.
replay_continue()
{
	local steps

	while [ -d .git/rebase-merge ]; do
		[ -z "$(git ls-files --unmerged)" ] || return
		steps=$(<.git/rebase-merge/done)
		# In a session of its own: git would skip a step that Ctrl-C has cut short.
		GIT_EDITOR=true setsid --wait git rebase --continue >.git/rebase.log 2>&1 && continue
		[[ $(<.git/rebase-merge/done) != "$steps" && $(tail -n 1 .git/rebase-merge/done) != exec* ]] || return
	done
}
