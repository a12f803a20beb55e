# What the scripts here share. It enters the checkout, installs the Python packages, and makes the
# folder $scratch, which is deleted at the end.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export CI=true

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

install_packages() {
    [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

mesa=(libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libglx-mesa0)
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

pip install --quiet uv
hash -r
uv sync --quiet
