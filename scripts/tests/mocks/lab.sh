# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests of scripts/run and scripts/test: the real scripts with a cache
# of their own, on a kernel tree, an apt and a QEMU that only pretend.

# shellcheck source=scripts/tests/mocks/series.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/series.sh"

unset LAB_BASE LAB_TARBALLS
export LAB_CACHE=$work/cache MOCK=$work/mock
PATH=$MOCK/bin:$PATH
run=("$project/scripts/run" --run true --tree "$tree")

# mock_program NAME <BODY
mock_program()
{
	{ echo '#!/bin/bash' && cat; } >"$MOCK/bin/$1"
	chmod +x "$MOCK/bin/$1"
}

# "step NAME" keeps a record, and is where a run is disturbed: see "disturbed".
mock_steps()
{
	mock_program step <<-'END'
		echo "$1" >>"$MOCK/steps"
		[ "$1" = "${AT:-}" ] || exit 0
		case $EVENT in
		slow) sleep 1 ;;
		error) echo "error: $1 broke" >&2; exit 1 ;;
		stopped) exit 130 ;;
		*) kill "-$EVENT" -- "-$GROUP"; sleep 10 ;;
		esac
	END
}

mock_apt()
{
	local root=$MOCK/package lib=lib/arm-linux-gnueabihf

	mkdir -p "$root"/{DEBIAN,bin,usr/bin,$lib,usr/$lib}
	printf '%s\n' 'Package: guest' 'Version: 1' 'Architecture: all' 'Maintainer: none' \
		'Description: none' >"$root/DEBIAN/control"
	touch "$root"/{bin/busybox,usr/bin/{chrt,hackbench,lscpu},usr/$lib/libsmartcols.so.1} \
		"$root/$lib"/{ld-linux.so.3,libc.so.6}
	chmod 755 "$root/DEBIAN"
	dpkg-deb -Znone --build "$root" "$MOCK/guest.deb" >/dev/null

	mock_program apt-get <<-'END'
		case " $* " in
		*" indextargets "*) echo "file:$MOCK stable" ;;
		*" install "*) step install && echo "$*" >"$MOCK/installed" ;;
		*" download "*)
			head -c 100 "$MOCK/guest.deb" >guest.deb
			step download && cp "$MOCK/guest.deb" . ;;
		esac
	END
	# Every package is there, but for the one in MISSING.
	mock_program dpkg-query <<-'END'
		printf 'installed %s\n' "${@:4}" | grep -v -x "installed ${MISSING:-}"
	END
	mock_program arm-linux-gnueabihf-gcc <<<'echo mock'
}

# The guest reports its kernel's image, which shows what was built. Its kernel logs
# $MOCK_LOG, and its command prints $MOCK_OUTPUT.
mock_qemu()
{
	mock_program qemu-system-arm <<-'END'
		while [ $# -gt 0 ] && [ "$1" != -append ]; do shift; done
		step boot || exit
		echo "[    0.000000] ${MOCK_LOG:-Booting Linux}" >kernel.out
		printf '%s\n' "@cmdline $2" "${MOCK_OUTPUT:-}" '@exit 1 0' \
			"@report $(xargs <kernel/image)" '@notes 00c0de' @end >guest.out
	END
	# shellcheck disable=SC2016  # the mock expands it
	mock_program readelf <<<'echo "Build ID: ${MOCK_BUILD_ID-c0de}"'
}

# Its Kconfig knows every option but CONFIG_UNKNOWN. Like a compiler, its build
# writes an object in place, and make trusts one that is new enough.
mock_kernel()
{
	mkdir -p "$tree/scripts/kconfig"
	cat >>"$tree/Makefile" <<-'END'
		.RECIPEPREFIX = >
		.PRECIOUS: $(O)/core.o
		tinyconfig: ; : >$(O)/.config
		olddefconfig: ; sed -i /CONFIG_UNKNOWN/d $(O)/.config
		$(O)/core.o: kernel/core.c $(O)/.config
		> echo torn >$@
		> echo $$CCACHE_MAXSIZE >$$MOCK/ccache-limit
		> step compile || { rm $@; false; }
		> { sed -n 10p $<; sed -n /CONFIG_MOCK/p $(O)/.config; } >$@
		zImage: $(O)/core.o
		> install -D $< $(O)/arch/arm/boot/$@
		> touch $(O)/vmlinux $(O)/System.map
		%.dtb: ; install -D /dev/null $(O)/arch/arm/boot/dts/$@
	END
	# shellcheck disable=SC2016  # the mock expands them
	printf '#!/bin/sh\ncat "$3" >>"$2"\n' >"$tree/scripts/kconfig/merge_config.sh"
	chmod +x "$tree/scripts/kconfig/merge_config.sh"
	commit_all "Add a build"
}

# The unpatched kernel reports "10", and the patched one "10 ten".
mock_lab()
{
	mock_setup
	mkdir -p "$MOCK/bin" "$project"/scripts/{lab/guest,tests/{scenarios,checks}}
	cp -a "$mock_scripts"/{run,test} "$project/scripts"
	cp -a "$mock_scripts"/lab/{*.sh,*.awk,bin} "$project/scripts/lab"
	cp -a "$mock_scripts"/tests/suite.sh "$project/scripts/tests"
	echo '[.main-job]' >"$project/scripts/tests/scenarios/main-job.ini"
	cp "$mock_scripts/lab/guest/init" "$project/scripts/lab/guest"
	mock_tables
	mock_steps
	mock_apt
	mock_qemu
	fresh_tree base
	mock_kernel
	rm -rf "$work/base"
	cp -a "$tree" "$work/base"
}

fresh_lab()
{
	rm -rf "$LAB_CACHE" "$MOCK/installed"
	: >"$MOCK/steps"
	fresh_tree base
}

# disturbed INT|KILL|error|slow|stopped STEP COMMAND...: in a process group of its own.
# "stopped" is a SIGINT that reaches the step alone.
disturbed()
{
	# shellcheck disable=SC2016  # $$ is the new process group
	EVENT=$1 AT=$2 env --default-signal=INT setsid --wait bash -c 'GROUP=$$ exec "$@"' - "${@:3}"
}

# blames_nothing TEXT EVENT STEP COMMAND...: it stops with TEXT, and calls nothing a failure.
blames_nothing()
{
	fails_with "$1" disturbed "${@:2}" | tee "$work/stopped"
	[ "${PIPESTATUS[0]}" -eq 0 ] && ! grep -E '^FAIL|[a-z] failed' "$work/stopped"
}

# steps_taken STEP COUNT
steps_taken()
{
	[ "$(grep -c -x "$1" "$MOCK/steps")" = "$2" ] || { cat "$MOCK/steps" && false; }
}

# reports IMAGE [OPTION]...: scripts/run boots that image.
reports()
{
	succeeds_with "spectre_v2         $1"$'\n' "${run[@]}" "${@:2}"
}

# cold TEXT COMMAND... and warm TEXT COMMAND...: a check with a new cache, or the last.
cold()
{
	fresh_lab
	check "run: $1" "${@:2}"
}

warm()
{
	check "run: $1" "${@:2}"
}
