# This makes the Debian package.
PACKAGES_test += $(PACKAGES_deb)
