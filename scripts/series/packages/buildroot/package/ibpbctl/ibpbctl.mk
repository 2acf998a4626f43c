# SPDX-License-Identifier: GPL-2.0
# The source is the patched kernel's, so the package has none of its own.

IBPBCTL_LICENSE = GPL-2.0
IBPBCTL_PATCH_DEPENDENCIES = linux

IBPBCTL_TOOL_DIR = $(LINUX_DIR)/tools/ibpbctl
IBPBCTL_MAKE_OPTS = $(TARGET_CONFIGURE_OPTS) -C $(IBPBCTL_TOOL_DIR) OUTPUT=$(@D)/

define IBPBCTL_BUILD_CMDS
	$(TARGET_MAKE_ENV) $(MAKE) $(IBPBCTL_MAKE_OPTS)
endef

define IBPBCTL_INSTALL_TARGET_CMDS
	$(TARGET_MAKE_ENV) $(MAKE) $(IBPBCTL_MAKE_OPTS) DESTDIR=$(TARGET_DIR) \
		install-program install-examples
endef

define IBPBCTL_INSTALL_INIT_SYSTEMD
	$(TARGET_MAKE_ENV) $(MAKE) $(IBPBCTL_MAKE_OPTS) DESTDIR=$(TARGET_DIR) install-units
endef

$(eval $(generic-package))
