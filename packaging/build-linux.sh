#!/usr/bin/env bash
# Builds a .deb and a portable archive in dist/, then installs the .deb in a bare Debian and exercises it there.
source "$(dirname "$0")/common.sh"
source packaging/linux/libraries.sh
need_packages dpkg-dev debootstrap debian-archive-keyring desktop-file-utils
start_display
umask 022

deb=dist/fourfold_${version}_$(dpkg --print-architecture).deb
archive=dist/Fourfold-$version-linux-$(uname -m).tar.gz
tree=build/linux/debian/fourfold
root=build/linux/bare

freeze linux locked python
ln -f build/linux/fourfold/fourfold{,-cli} # On Linux they differ only in name, and each weighs 19 MiB.

step "Making the portable archive"
tar -czf "$archive" -C build/linux --owner=0 --group=0 fourfold
du -h "$archive"

step "Making the .deb"
rm -rf build/linux/debian
mkdir -p "$tree"/{DEBIAN,opt,usr/bin}
tar -xzf "$archive" -C "$tree/opt" # So that exercising the .deb also vouches for the archive.
ln -s /opt/fourfold/fourfold{,-cli} "$tree/usr/bin"
desktop-file-install --dir "$tree/usr/share/applications" packaging/linux/fourfold.desktop
install -Dm644 packaging/linux/fourfold.xml -t "$tree/usr/share/mime/packages"
install -Dm644 resources/icons/fourfold.svg -t "$tree/usr/share/icons/hicolor/scalable/apps"
install -Dm644 build/linux/work/fourfold/fourfold.png -t "$tree/usr/share/icons/hicolor/256x256/apps"
install -Dm644 build/linux/work/fourfold/licences.txt "$tree/usr/share/doc/fourfold/copyright"
cp packaging/linux/control build/linux/debian
(
  cd build/linux
  printf 'fourfold (%s) stable; urgency=low\n\n  * Release.\n\n -- Fourfold <>  %s\n' "$version" "$(date -R)" >debian/changelog
  # The dependencies are read from the binaries, so they follow whatever the bundle needs.
  bundle=debian/fourfold/opt/fourfold
  find $bundle -type f \( -name '*.so*' -o -name fourfold \) -print0 |
    xargs -0 dpkg-shlibdeps --warnings=0 --ignore-missing-info -l$bundle/_internal 2> >(grep -v 'warning: ' >&2)
  dpkg-gencontrol -Pdebian/fourfold
)
dpkg-deb --root-owner-group -Zxz --build "$tree" "$deb"
at_most 125 "$deb"

step "Installing it in a bare Debian 12"
if [ ! -e "$cache/bookworm.tar" ]; then
  as_root rm -rf "$root"
  as_root debootstrap --variant=minbase bookworm "$root" >/dev/null
  as_root tar -c --exclude='*.deb' -C "$root" . >"$cache/bookworm.part"
  mv "$cache"/bookworm.{part,tar}
fi
as_root rm -rf "$root"
mkdir "$root"
as_root tar -xf "$cache/bookworm.tar" -C "$root"
cp "$deb" "$root/tmp/fourfold.deb"
inside=(unshare --mount-proc --pid --kill-child --root "$PWD/$root")
[ "$(id -u)" = 0 ] || inside=(sudo "${inside[@]}")
"${inside[@]}" env DEBIAN_FRONTEND=noninteractive LC_ALL=C sh -c \
  'apt-get update -qq && apt-get install -y -qq -o Dpkg::Use-Pty=0 --no-install-recommends /tmp/fourfold.deb' >/dev/null
if compgen -G "$root/usr/bin/python*"; then fail "The package brought a system Python with it."; fi

user=$(id -u)
[ "$user" != 0 ] || user=65534 # Never root, who could read what a user cannot.
exercise "$root/tmp/exercise" "${inside[@]}" --wd /tmp/exercise --setuid "$user" --setgid "$user" \
  env -i DISPLAY="$DISPLAY" HOME=/tmp/exercise LANG=C.UTF-8 /usr/bin/fourfold
rm -rf build/linux/exercise
mkdir build/linux/exercise
cp "$root"/tmp/exercise/*.png build/linux/exercise
as_root rm -rf "$root"
step "Done: $deb and $archive"
