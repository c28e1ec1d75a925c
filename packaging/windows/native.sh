# What wine.sh provides, on Windows itself. Sourced, not run.

PATH="$PATH:/c/Program Files (x86)/NSIS"
command -v makensis >/dev/null || fail "Install NSIS first: winget install NSIS.NSIS"
app_data=$(cygpath "$LOCALAPPDATA/..")
[ ! -e "$app_data/Local/Programs/Fourfold" ] || fail "Uninstall Fourfold first: the build installs and removes its own."
runner=()

# Git Bash would take /S for a path.
windows() { MSYS_NO_PATHCONV=1 "$@" 2>&1; }

python_for_windows() { locked python "$@"; }
