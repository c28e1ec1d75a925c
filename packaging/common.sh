# What every build script starts with. Sourced, not run.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

version=$(sed -n 's/^__version__ = "\(.*\)".*/\1/p' core/__init__.py)
# Slow to make and the same for every build, so it outlives build/.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/fourfold-build
mkdir -p build dist "$cache"

step() { printf '\n[%3d s] %s\n' "$SECONDS" "$*"; }

fail() {
  echo "$*" >&2
  exit 1
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

need_packages() {
  command -v apt-get >/dev/null || fail "This script is for Debian or Ubuntu. It needs: $*"
  if [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" != $# ]; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  fi
}

# Runs a command with the locked dependencies and the packaging tools, apart from the developer's own environment.
locked() {
  if ! command -v uv >/dev/null; then
    [ "$(uname)" = Linux ] || fail "Install uv first: pip install uv"
    python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
    python3 -m venv build/uv && build/uv/bin/pip install -q uv
    PATH=$PWD/build/uv/bin:$PATH
  fi
  UV_PROJECT_ENVIRONMENT=build/venv uv run -q --locked --no-dev --group packaging "$@"
}

# Freezes both programs into build/SYSTEM/fourfold.
freeze() { # SYSTEM PYTHON...
  local system=$1
  shift
  step "Freezing for $system"
  "$@" -m PyInstaller --clean --noconfirm --log-level WARN \
    --workpath "build/$system/work" --distpath "build/$system" packaging/fourfold.spec
}

# A display of the script's own, so that the exercise neither needs a desktop nor types into one.
start_display() {
  need_packages xvfb xdotool
  local number=20
  while [ -e "/tmp/.X$number-lock" ]; do number=$((number + 1)); done
  export DISPLAY=:$number
  unset WAYLAND_DISPLAY QT_QPA_PLATFORM
  Xvfb "$DISPLAY" -screen 0 1366x830x24 -nolisten tcp -noreset >/dev/null 2>&1 &
  # shellcheck disable=SC2064  # The process is the one started now.
  trap "kill $!" EXIT
  timeout 30 sh -c 'until xdotool getmouselocation >/dev/null 2>&1; do sleep 0.1; done'
}

# Its extra libraries are kept out of the environment that is frozen, where pandas would draw them in.
exercise() { # FOLDER [RUNNER...] PROGRAM
  step "Exercising ${*: -1}"
  rm -rf "$1" && mkdir -m 777 "$1"
  locked --with odfpy==1.4.1,pypdf==7.4.2,xlwt==1.3.0 python packaging/exercise.py "$@"
}

at_most() { # MIB FILE
  local size
  size=$(wc -c <"$2")
  echo "$2: $(((size + 524288) / 1048576)) MiB"
  [ "$size" -le $(($1 * 1048576)) ] || fail "That is over the limit of $1 MiB."
}
