# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153,SC2154  # scripts/lint sets the variables
# No new sparse or W=1 warning in the kernel's C files that the series touches.
# Only those files are compiled, and in stock only the ones that had warnings.

# Between them, these configurations must build every touched file.
LINT_KERNELS=(arm-debug arm64-debug x86-kvm)
# Objects that a dry run does not list under their source's name. Only clang's CFI uses proc.o.
declare -gA LINT_UNLISTED=(
	[arm-debug]='arch/arm/mm/proc.o'
	[arm64-debug]='arch/arm64/kvm/hyp/nvhe/switch.nvhe.o'
	[x86-kvm]='virt/kvm/kvm_main.o'
)

touched_sources()
{
	local path

	series_paths "${patches[@]}" | while read -r path; do
		[[ $path != *.c || $path == tools/* || ! -e $PATCHED_TREE/files/$path ]] || echo "$path"
	done
}

# prepare_workspace KERNEL TREE NAME
prepare_workspace()
{
	local arch key log=$RUN_DIR/lint-$1-$3.log

	arch=$(ini kernel "$1" arch)
	workspace_open "lint-$1-$3" "$2"
	config_wanted "$1" >"$scratch/wanted"
	key=$(digest <"$scratch/wanted")-$(tree_digest "$2" Kconfig)
	if [ "$key" != "$(cat "$WORKSPACE.config-key" 2>/dev/null)" ]; then
		rm -f "$WORKSPACE.config-key"
		logged "$log" "configuring $1" config_make "$arch" "$scratch/wanted"
		echo "$key" >"$WORKSPACE.config-key"
	fi
	logged "$log" "preparing $1" workspace_make "$arch" W=1 prepare
}

# The source itself, and those beside it that include it, as in kernel/sched/.
compilation_units()
(
	cd "$WORKSPACE" || exit
	echo "$1"
	grep -lE "^# *include \"${1##*/}\"" "${1%/*}"/*.c || true
)

# configured_objects ARCH SOURCE...: "OBJECT SOURCE" for those that the
# configuration builds. Asked for one by name, kbuild would build any.
configured_objects()
{
	local source unit directories

	# A dry run lists only what is missing.
	for source in "${@:2}"; do
		for unit in $(compilation_units "$source"); do
			rm -f "$WORKSPACE/$OBJECTS/${unit%.c}.o"
		done
	done
	mapfile -t directories < <(dirname "${@:2}" | sort -u)
	workspace_make "$1" W=1 --dry-run --keep-going "${directories[@]/%//}" \
		>"$scratch/plan" 2>&1 || true
	for source in "${@:2}"; do
		for unit in $(compilation_units "$source"); do
			! grep -qF -- " -c -o ${unit%.c}.o " "$scratch/plan" ||
				echo "${unit%.c}.o $source"
		done
	done
}

# compile ARCH OBJECT...: prints "OBJECT WARNING" for each warning.
compile()
{
	local log=$RUN_DIR/${WORKSPACE##*/}-compile.log object

	for object in "${@:2}"; do
		rm -f "$WORKSPACE/$OBJECTS/$object"
	done
	logged "$log" "compiling at W=1" workspace_make "$1" --output-sync=target W=1 C=1 \
		CF='-fmax-warnings=unlimited -fmax-errors=unlimited' "${@:2}"
	for object in "${@:2}"; do
		# kbuild goes on without a sparse that it finds too old.
		grep -qE "^  CHECK +(\.\./)?${object%%.*}\.c" "$log" ||
			die "sparse did not check ${object%%.*}.c" "Log: $log"
	done
	awk '$1 == "CC" { object = $NF }
		/(warning|error): / { sub(/^(\.\.?\/)+/, ""); print object, $0 }' "$log"
}

# survey_patched DIR KERNEL: fills in DIR/objects, DIR/warnings and DIR/dropped.
survey_patched()
{
	local arch sources objects object

	arch=$(ini kernel "$2" arch)
	say "Checking the touched files of $2 with sparse and W=1"
	prepare_workspace "$2" "$PATCHED_TREE" patched
	config_dropped "$scratch/wanted" "$WORKSPACE/$OBJECTS/.config" >"$1/dropped"
	mapfile -t sources < <(touched_sources)
	configured_objects "$arch" "${sources[@]}" >"$1/objects"
	for object in ${LINT_UNLISTED[$2]:-}; do
		[[ " ${sources[*]} " != *" ${object%%.*}.c "* ]] || echo "$object ${object%%.*}.c"
	done >>"$1/objects"
	mapfile -t objects < <(cut -d ' ' -f 1 "$1/objects" | sort -u)
	: >"$1/warnings"
	[ ${#objects[@]} -eq 0 ] || compile "$arch" "${objects[@]}" >"$1/warnings"
}

# survey_stock KERNEL OBJECT...
survey_stock()
{
	say "Checking which warnings of $1 stock has too"
	prepare_workspace "$1" "$STOCK_TREE" stock
	compile "$(ini kernel "$1" arch)" "${@:2}"
}

# survey_key KERNEL TREE [TEXT]
survey_key()
{
	{
		config_wanted "$1"
		tree_digest "$2" -v "$NOT_KERNEL_SOURCE"
		compiler_version "$(ini kernel "$1" arch)"
		sparse --version
		cat "${BASH_SOURCE[0]}" - <<<"${3:-}"
	} | digest
}

survey_of()
{
	echo "$CACHE/built/lint-survey-$(survey_key "$1" "$PATCHED_TREE")"
}

# new_warnings STOCK PATCHED: lines move, so a warning is new when a file has
# its text at more places than before.
new_warnings()
{
	awk '{
		sub(/^[^ ]* /, "")
		if (seen[FILENAME, $0]++)
			next
		text = $0
		gsub(/:[0-9]+(:[0-9]+)?|\+0x[0-9a-f]+/, "", text)
		if (FILENAME == ARGV[1]) {
			before[text]++
		} else {
			after[text]++
			places[text] = places[text] $0 "\n"
		}
	}
	END {
		for (text in after)
			if (after[text] > before[text])
				printf "%s%s", places[text],
					before[text] ? "(stock has " before[text] " of these)\n" : ""
	}' "$1" "$2"
}

check_kernel_warnings()
{
	local survey object suspects=()

	survey=$(survey_of "$1")
	cached "$survey" survey_patched "$1"
	while read -r object; do
		[ ! -e "$STOCK_SOURCE/${object%%.*}.c" ] || suspects+=("$object")
	done < <(cut -d ' ' -f 1 "$survey/warnings" | sort -u)
	: >"$scratch/stock"
	[ ${#suspects[@]} -eq 0 ] ||
		remembered "stock-$(survey_key "$1" "$STOCK_TREE" "${suspects[*]}")" \
			survey_stock "$1" "${suspects[@]}" >"$scratch/stock"
	new_warnings "$scratch/stock" "$survey/warnings"
}

check_kernel_coverage()
{
	local kernel

	for kernel in "${LINT_KERNELS[@]}"; do
		cut -d ' ' -f 2 "$(survey_of "$kernel")/objects"
	done | sort -u | comm -13 - <(touched_sources) |
		sed "s/\$/ is built by none of: ${LINT_KERNELS[*]}/"
}

lint_kernel()
{
	local kernel

	need_source
	sparse_need
	for kernel in "${LINT_KERNELS[@]}"; do
		ini_open kernel "$kernel"
		arch_need "$(ini kernel "$kernel" arch)"
		verdict "no new sparse or W=1 warning in $kernel" check_kernel_warnings "$kernel"
	done
	verdict "those kernels build all $(touched_sources | wc -l) touched C files" check_kernel_coverage
}
