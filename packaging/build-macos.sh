#!/usr/bin/env bash
# Builds dist/Fourfold-VERSION-ARCHITECTURE.dmg on macOS, then exercises the application as copied out of it.
source "$(dirname "$0")/common.sh"
image=dist/Fourfold-$version-$(uname -m).dmg

freeze macos locked python

step "Making the disk image"
rm -rf build/macos/{image,installed}
ditto build/macos/Fourfold.app build/macos/image/Fourfold.app
ln -s /Applications build/macos/image/Applications
hdiutil create -ov -volname Fourfold -srcfolder build/macos/image -format ULMO "$image"

hdiutil attach -nobrowse -mountpoint build/macos/mounted "$image"
ditto build/macos/mounted/Fourfold.app build/macos/installed/Fourfold.app
hdiutil detach build/macos/mounted
exercise build/macos/exercise "$PWD/build/macos/installed/Fourfold.app/Contents/MacOS/fourfold"
step "Done: $image"
