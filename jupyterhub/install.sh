#!/usr/bin/env bash
# Sets up a JupyterHub for the course. Run it again to install a new version: it keeps the course,
# the exchange and your settings. docs/jupyterhub.md explains each part.
set -euo pipefail

fail() { echo "$1" >&2; exit 1; }
[ $# = 1 ] || [ $# = 2 ] || fail "Usage: $0 INSTRUCTOR [FOLDER]"
[ "$(id -u)" = 0 ] || fail "Run this as root."
instructor=$1
top=$(realpath -m "${2:-/srv/workbook}")
here=$(dirname "$(realpath "$0")")
clone=$(dirname "$here")
python=${PYTHON:-/usr/bin/python3}
group=$(id -gn "$instructor" 2>/dev/null) || fail "Make the account $instructor first."
[ "$(id -u "$instructor")" != 0 ] || fail "Name an ordinary account as the instructor, not root."
command -v npm >/dev/null || fail "Install Node.js and npm first. The Hub's proxy needs them."
runuser -u "$instructor" -- "$python" -c 'import sys, venv; sys.exit(sys.version_info < (3, 11))' ||
    fail "Set PYTHON to a Python 3.11 or later that every account can run."

umask 022
mkdir -p "$top"
cd "$top"
# These three are closed before anything is put in them.
install -d -m 750 -g "$group" staff
install -d -m 700 -o "$instructor" -g "$group" course
install -d -m 700 hub
# The sticky bit keeps a student from putting a folder of their own in the course's place.
install -d -m 1777 -o "$instructor" -g "$group" exchange

add() {
    local environment=$1
    shift
    [ -x "$environment/bin/pip" ] || "$python" -m venv "$environment"
    "$environment/bin/pip" install --quiet --constraint "$clone/constraints.txt" "$@"
    cp -r "$here/$environment/." "$here/nbgrader_config.py" "$environment/etc/jupyter/"
}
add students jupyterhub nbgrader jupyterlab numpy pandas matplotlib ipywidgets scikit-learn
add staff "${clone}[hub]"
npm install --silent --prefix hub configurable-http-proxy@5

[ -n "$(ls -A course)" ] || runuser -u "$instructor" -- staff/bin/workbook init course >/dev/null
cp "$here/workbook_config.py" hub/
[ -e hub/jupyterhub_config.py ] || cp "$here/jupyterhub_config.py" hub/

if runuser -u nobody -- test -r "$clone/solutions_lib"; then
    echo "Warning: every account can read the answers in $clone. Run: chmod o-rwx $clone" >&2
fi
echo "Edit $top/hub/jupyterhub_config.py, then run: cd $top/hub && ../staff/bin/jupyterhub"
