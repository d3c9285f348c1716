# shellcheck shell=bash
# What scripts/run and scripts/test share. Source it from a script in this folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}

say() { printf '%s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_with_apt PACKAGE...: installs those that are missing, saying which.
install_with_apt() {
    local missing=() package
    for package in "$@"; do
        # Matches what a package provides too, since distributions rename them.
        grep -qxF "$package" <<<"${installed:=$(installed_with_apt)}" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing system packages: ${missing[*]}"
    installed=
    as_root apt-get update -qq || say "The package lists could not all be refreshed; trying with what there is."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

installed_with_apt() {
    dpkg-query -W -f '${db:Status-Abbrev} ${Package} ${Provides}\n' | grep '^.i' | tr ' ,' '\n'
}

# install_listed QUERY INSTALL PACKAGE...: the same for a package manager with these two commands.
install_listed() {
    local query install missing=() package
    read -ra query <<<"$1"
    read -ra install <<<"$2"
    shift 2
    for package in "$@"; do
        "${query[@]}" "$package" >/dev/null 2>&1 || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing system packages: ${missing[*]}"
    as_root "${install[@]}" "${missing[@]}"
}

# What it takes to build the game, open its window and reach a microphone. macOS and Windows have it all.
install_game_packages() {
    [ "$(uname -s)" = Linux ] || return 0
    if has apt-get; then
        install_with_apt gcc libc6-dev pkg-config ca-certificates libasound2-dev libasound2-plugins \
            libgl1 libegl1 libglx-mesa0 libgl1-mesa-dri libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2
    elif has dnf; then
        install_listed "rpm -q" "dnf install -y" gcc pkgconf-pkg-config alsa-lib-devel \
            mesa-libGL mesa-libEGL libxkbcommon-x11 libXcursor libXi libXrandr
    elif has pacman; then
        install_listed "pacman -Q" "pacman -S --noconfirm" gcc pkgconf alsa-lib mesa \
            libxkbcommon-x11 libxcursor libxi libxrandr
    elif ! pkg-config --exists alsa; then
        say "Install a C compiler, pkg-config and ALSA's development files with your package manager."
        return 1
    fi
}

need_rust() {
    has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    has cargo || { say "Rust is not installed; get it from https://rustup.rs"; exit 1; }
}

build_game() {
    cargo build --release --locked --manifest-path "$root/Cargo.toml"
}

tableside() { "$target/release/tableside" "$@"; }
