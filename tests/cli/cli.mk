# These read the man page and the completions.
PACKAGES_test += groff-base zsh fish
