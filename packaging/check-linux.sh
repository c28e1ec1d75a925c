#!/usr/bin/env bash
# Freezes the Linux build and exercises it, without the slow work of making installers.
source "$(dirname "$0")/common.sh"
source packaging/linux/libraries.sh
start_display

freeze linux locked python
# With a home of its own, so that the developer's settings neither change nor matter.
folder=$PWD/build/linux/exercise
exercise "$folder" env -i DISPLAY="$DISPLAY" HOME="$folder" LANG=C.UTF-8 "$PWD/build/linux/fourfold/fourfold"
step "Done: build/linux/fourfold"
