# SPDX-License-Identifier: GPL-2.0
SUMMARY = "Sets, checks and measures the policy for branch predictor barriers"
LICENSE = "GPL-2.0-only"

# kernelsrc points S at the patched kernel's source, which other recipes share.
inherit kernelsrc

B = "${WORKDIR}/build"
PACKAGE_ARCH = "${MACHINE_ARCH}"
EXTRA_OEMAKE = "-C ${S}/tools/ibpbctl OUTPUT=${B}/ bindir=${bindir} mandir=${mandir} datadir=${datadir}"
EXTRA_OEMAKE += "systemddir=${systemd_unitdir}"

do_configure[depends] += "virtual/kernel:do_shared_workdir"
do_populate_lic[depends] += "virtual/kernel:do_shared_workdir"

# The class systemd would stop the units at each upgrade, and so every daemon that
# requires ibpb-shielded.service. They are plain files, with a preset that disables them.
INSTALL_UNITS = "${@bb.utils.contains('DISTRO_FEATURES', 'systemd', 'install-units', '', d)}"
FILES:${PN} += "${systemd_unitdir}"

do_compile() {
	oe_runmake
}

do_install() {
	oe_runmake DESTDIR=${D} install-program install-examples ${INSTALL_UNITS}
}
