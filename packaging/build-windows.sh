#!/usr/bin/env bash
# Builds dist/Fourfold-VERSION-setup.exe, then upgrades to it, exercises it and uninstalls it.
# Runs on Debian 12 by way of Wine, or on Windows in Git Bash.
source "$(dirname "$0")/common.sh"

if [ "$(uname)" = Linux ]; then
  need_packages nsis
  source packaging/windows/wine.sh
else
  source packaging/windows/native.sh
fi

make_installer() { # VERSION FOLDER OUTPUT
  makensis -V2 -WX -NOCD "-DVERSION=$1" "-DFOLDER=$2" "-DOUTPUT=$3" -DICON=build/windows/work/fourfold/fourfold.ico \
    packaging/windows/installer.nsi
}
registry() { windows reg query "HKCU\\Software\\$1" /s; }
listing='Microsoft\Windows\CurrentVersion\Uninstall\Fourfold'
installed=$app_data/Local/Programs/Fourfold
shortcut="$app_data/Roaming/Microsoft/Windows/Start Menu/Programs/Fourfold.lnk"
setup=dist/Fourfold-$version-setup.exe

freeze windows python_for_windows
if find build/windows/fourfold | grep -iE '/(icu[^/]*|mscms|bcryptprimitives|ucrtbase)\.dll'; then
  fail "That belongs to Windows, or stands in for a part of it under Wine, and must not be shipped."
fi

step "Making the installer"
make_installer "$version" build/windows/fourfold "$setup"
at_most 90 "$setup"

step "Upgrading from a stand-in for an older version"
mkdir -p build/windows/older/_internal
echo older | tee build/windows/older/{fourfold.exe,_internal/obsolete.dll} >/dev/null
make_installer 0.0.1 build/windows/older build/windows/older.exe
windows build/windows/older.exe /S
[ -e "$installed/_internal/obsolete.dll" ] || fail "The older version was not installed."
echo mine >"$installed/mine.fourfold"
windows "$setup" /S
diff -rq -x uninstall.exe -x mine.fourfold build/windows/fourfold "$installed" || fail "The upgrade was not clean."
[ -e "$shortcut" ] || fail "There is no Start-menu entry."
[[ $(registry "$listing") == *DisplayVersion*"$version"* ]] || fail "Windows does not list the new version."
[[ $(registry 'Classes\.fourfold') == *Fourfold.Project* ]] || fail "The file type is not registered."
[[ $(registry 'Classes\Fourfold.Project') == *'\fourfold.exe" "%1"'* ]] || fail "Projects would not open."

exercise build/windows/exercise "${runner[@]}" "$installed/fourfold.exe"

step "Uninstalling"
windows "$installed/uninstall.exe" /S
# The uninstaller returns at once, and a copy of it does the work.
for _ in {1..60}; do registry "$listing" >/dev/null || break && sleep 1; done
for key in "$listing" 'Classes\.fourfold' 'Classes\Fourfold.Project'; do
  if registry "$key" >/dev/null; then fail "$key is still in the registry."; fi
done
[ ! -e "$shortcut" ] || fail "The Start-menu entry is still there."
[ "$(ls -A "$installed")" = mine.fourfold ] || fail "The user's file, and nothing else, should be left in $installed."
rm -r "$installed"
step "Done: $setup"
