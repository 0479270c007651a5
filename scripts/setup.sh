# Shared by the scripts. Each function does nothing when its work is already done.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

# What Qt and Mesa load at run time, as library:package on Debian and Ubuntu.
window_libraries=(
  libGL.so.1:libgl1 libEGL.so.1:libegl1 libGLX_mesa.so.0:libglx-mesa0 libglib-2.0.so.0:libglib2.0-0
  libfontconfig.so.1:libfontconfig1 libdbus-1.so.3:libdbus-1-3 libX11-xcb.so.1:libx11-xcb1
  libxkbcommon-x11.so.0:libxkbcommon-x11-0 libxcb-cursor.so.0:libxcb-cursor0 libxcb-icccm.so.4:libxcb-icccm4
  libxcb-image.so.0:libxcb-image0 libxcb-keysyms.so.1:libxcb-keysyms1 libxcb-randr.so.0:libxcb-randr0
  libxcb-render-util.so.0:libxcb-render-util0 libxcb-shape.so.0:libxcb-shape0 libxcb-xkb.so.1:libxcb-xkb1
  libxcb-xfixes.so.0:libxcb-xfixes0 libxcb-sync.so.1:libxcb-sync1
)

say() { echo "topple: $*" >&2; }

# install_packages PACKAGE...: on Debian and Ubuntu install them; elsewhere name them.
install_packages() {
  [ $# -gt 0 ] || return 0
  if ! command -v apt-get >/dev/null; then
    say "these are missing (Debian's names); install them with your package manager: $*"
    return 0
  fi
  local sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  say "installing system packages: $*"
  { "${sudo[@]}" apt-get update -qq || true; } >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >&2 ||
    say "that failed. As an administrator, run: apt-get install $*"
}

# need_window_packages [COMMAND:PACKAGE...]: what the window needs, and the given commands.
need_window_packages() {
  [ "$(uname)" = Linux ] || return 0
  local known entry missing=()
  known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null || true)
  for entry in "${window_libraries[@]}"; do
    [[ $known == *"${entry%%:*}"* ]] || missing+=("${entry##*:}")
  done
  for entry in "$@"; do
    command -v "${entry%%:*}" >/dev/null || missing+=("${entry##*:}")
  done
  [ -n "$(find /usr/share/fonts -name '*.[ot]tf' -print -quit 2>/dev/null)" ] || missing+=(fonts-dejavu-core)
  install_packages "${missing[@]}"
}

# need_commands COMMAND:PACKAGE...: install the packages whose commands are missing, and fail if any still is.
need_commands() {
  local entry missing=()
  for entry in "$@"; do
    command -v "${entry%%:*}" >/dev/null || missing+=("${entry##*:}")
  done
  install_packages "${missing[@]}"
  for entry in "$@"; do
    command -v "${entry%%:*}" >/dev/null || return 1
  done
}

# Debian 12 has no package of micromamba, which fetches Python for Windows from conda-forge.
need_micromamba() {
  command -v micromamba >/dev/null && return 0
  say "micromamba is needed. It is one file: follow \"Micromamba Installation\" in the Mamba manual, and put it on your PATH."
  return 1
}

find_python() {
  local name
  for name in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  say "Python 3.11 or later is needed. Install it, or name it in the PYTHON variable."
  return 1
}

# need_venv EXTRAS: .venv with the project and those extras, at the versions in constraints.txt where they have wheels.
need_venv() {
  local python wanted stamp=$venv/installed-$1
  wanted=$({ echo "$root"; cat "$root/pyproject.toml" "$root/constraints.txt"; } | cksum)
  [ -x "$venv/bin/topple" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return 0
  if [ ! -x "$venv/bin/pip" ]; then
    python=$(find_python)
    "$python" -c 'import ensurepip' 2>/dev/null || install_packages "$(basename "$python")-venv"
    say "making .venv"
    "$python" -m venv "$venv"
  fi
  say "installing Python packages into .venv"
  "$venv/bin/python" "$root/scripts/install.py" "$1" >&2
  "$venv/bin/python" -m compileall -q "$root/app" >&2
  echo "$wanted" >"$stamp"
}

# need_peers: the dependency group for what runs outside CI.
need_peers() {
  "$venv/bin/python" -m pip install -q "pip>=25.1" >&2
  "$venv/bin/python" -m pip install -q -c "$root/constraints.txt" --group "$root/pyproject.toml:peers" >&2
}

# on_test_display COMMAND...: Qt's offscreen platform has no OpenGL, so on Linux it gets an X server of its own.
on_test_display() {
  [ "$(uname)" = Linux ] || exec "$@"
  local display
  # The server prints the display that it took once it is ready.
  coproc server { exec Xvfb -displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset 2>/dev/null; }
  # shellcheck disable=SC2064,SC2154
  trap "kill $server_PID 2>/dev/null || true" EXIT
  read -r -t 60 display <&"${server[0]}" || { say "Xvfb did not start. Run it by hand to see why."; return 1; }
  env -u WAYLAND_DISPLAY DISPLAY=":$display" QT_QPA_PLATFORM=xcb "$@"
}
