# These read the man page and the completions.
PACKAGES_test += groff-base zsh fish
# This holds a locale that writes a decimal comma.
PACKAGES_test += locales
