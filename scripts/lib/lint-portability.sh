# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153,SC2154  # scripts/lint sets the variables
# The touched files in other configurations. Needs lint-kernel.sh.

# A configuration proves nothing if Kconfig has turned it into another.
check_other_config()
{
	check_kernel_warnings "$1"
	[ -s "$(survey_of "$1")/objects" ] || echo "it builds none of the touched files"
	sed 's/^/Kconfig dropped /' "$(survey_of "$1")/dropped"
}

lint_configs()
{
	local kernel

	need_source
	sparse_need
	ini_read kernel "$LAB_ROOT/scripts/lint-configs.ini"
	for kernel in $(ini_names kernel | grep '^lint-'); do
		ini_open kernel "$kernel"
		arch_need "$(ini kernel "$kernel" arch)"
		verdict "no new sparse or W=1 warning in ${kernel#lint-}" check_other_config "$kernel"
	done
}
