# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Follows the recipes of the patched tree's guide, by reading the page itself.
# GUIDE_FILE names another page to follow.

GUIDE_PAGE=Documentation/admin-guide/hw-vuln/ibpb-recipes.rst

# guide_lines TITLE: the lines of that section's literal blocks, with "\" lines joined.
guide_lines()
{
	awk -v title="$1" '/^===/ { inside = previous == title }
		{ previous = $0 }
		inside && sub(/^  +/, "") { if (sub(/\\$/, "")) printf "%s", $0; else print }' \
		"${GUIDE_FILE:-$PATCHED_TREE/files/$GUIDE_PAGE}"
}

# guide_commands TITLE: those that follow a root prompt.
guide_commands()
{
	guide_lines "$1" | sed -n 's/^# //p' | grep . || die "${GUIDE_FILE:-$GUIDE_PAGE} has no commands under '$1'"
}

guide_boot_options()
{
	guide_lines "$1" | grep '^ibpb=' || die "${GUIDE_FILE:-$GUIDE_PAGE} has no boot options under '$1'"
}

# guide_follow SCENARIO TITLE: each command must succeed. A reboot takes that
# section's boot options.
guide_follow()
{
	local commands command options

	commands=$(guide_commands "$2")
	mapfile -t commands <<<"$commands"
	for command in "${commands[@]}"; do
		echo "# $command" >>guide.log
		if [ "$command" = reboot ]; then
			options=$(guide_boot_options "$2")
			machine_stop
			machine_start "$1" "$options"
		else
			logged guide.log "the guide's '$command'" machine_run "cd /usr/src/ibpbctl && $command"
		fi
	done
}
