# Other people's decoders.
PACKAGES_test += imagemagick libsixel-bin ansilove jq parallel
