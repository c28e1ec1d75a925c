# Stands in for Windows on Debian 12: Wine 8 and a Windows Python with the locked dependencies. Sourced, not run.

need_packages wine wine64 binutils fonts-dejavu-core
start_display

python=$(cat .python-version)
windows_python=$cache/windows-python
site=$windows_python/Lib/site-packages
export WINEPREFIX=$cache/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# Without wbemprox, Python's `platform` does without WMI, whose answers it reads by a function that Wine 8 lacks.
export WINEDLLOVERRIDES="mscoree,mshtml,wbemprox=;winemenubuilder.exe=;winedbg.exe=;ucrtbase=n,b;mscms=n"
# The `wine` wrapper looks for a 32-bit Wine, which nothing here needs.
runner=(/usr/lib/wine/wine64)
app_data=$WINEPREFIX/drive_c/users/$(id -un)/AppData

# Redirected to a file, Wine can hang on a dialog, so its output always goes through a pipe.
windows() { timeout 3600 "${runner[@]}" "$@" </dev/null 2>&1 | cat; }

# Only Python gets its libraries on the path: the installed program has to bring its own.
python_for_windows() { WINEPATH="$windows_python;$windows_python/Library/bin" windows "$windows_python/python.exe" "$@"; }

conda_for_windows() {
  command -v micromamba >/dev/null || fail "Install micromamba first. It fetches Python for Windows from conda-forge."
  rm -rf "$1"
  CONDA_PKGS_DIRS=$cache/conda micromamba create -qy --platform win-64 --override-channels -c conda-forge -p "$@" >/dev/null
}

qt_imports() { objdump -p "$site/PySide6/$1" | sed -n "/DLL Name: $2/,/^\$/p" | awk '$2~/^[0-9]+$/{print $3}'; }

link_dll() {
  { printf 'LIBRARY %s.dll\nEXPORTS\n' "$1" && cat; } >"$1.def"
  ld -m i386pep --shared -e 0 -o "$1.dll" "${@:2}" "$1.def"
}

# What Windows 10 has and Wine 8 lacks. None of it may be shipped.
complete_system32() (
  cd "$WINEPREFIX/drive_c/windows/system32"
  cp "$windows_python/ucrtbase.dll" "$cache"/windows-icu/Library/bin/icu{uc,dt}78.dll .
  echo 'ProcessPrng = advapi32.SystemFunction036' | link_dll bcryptprimitives
  qt_imports Qt6Core.dll icuuc | sed 's/.*/& = icuuc78.&_78/' | link_dll icuuc
  # Colour management, in which every function returns 0.
  names=$(qt_imports plugins/platforms/qwindows.dll mscms)
  { for name in $names; do echo ".globl $name; $name:"; done && echo 'xor %eax,%eax; ret'; } | as -o mscms.o
  objcopy -O pe-x86-64 mscms.o mscms.obj
  echo "$names" | link_dll mscms mscms.obj
)

if [ ! -e "$WINEPREFIX/ready" ]; then
  step "Setting up Wine and Python for Windows, once"
  conda_for_windows "$windows_python" "python=$python"
  rm -rf "${windows_python:?}/lib"                # A stray twin of Lib, which would hide it.
  conda_for_windows "$cache/windows-icu" icu=78
  WINEDLLOVERRIDES=${WINEDLLOVERRIDES%%;ucrtbase*} windows winecfg -v win10
  /usr/lib/wine/wineserver -w
fi

step "Installing the locked dependencies for Windows"
locked uv export -q --locked --no-dev --group packaging --no-emit-project -o build/requirements.txt
locked uv pip install -q --python-platform x86_64-pc-windows-msvc --python-version "$python" --link-mode copy \
  --no-compile-bytecode --exact --target "$site" -r build/requirements.txt
complete_system32
touch "$WINEPREFIX/ready"
