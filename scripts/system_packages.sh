#!/bin/sh
# Install ffmpeg and espeak-ng where they are missing, or print the one line that does.
# With the argument `test`, also what the checks of the packet's page and of the sound need.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

missing=""
has ffmpeg || missing="$missing ffmpeg"
has espeak-ng || missing="$missing espeak-ng"
if [ "${1:-}" = test ]; then
    has npm || missing="$missing npm"
    has chromium || has chromium-browser || has google-chrome || missing="$missing chromium"
    if [ "$(uname)" = Linux ] && ! has pipewire; then # a package of PulseAudio could replace a desktop's own sound
        has pulseaudio || missing="$missing pulseaudio"
    fi
fi
[ -n "$missing" ] || exit 0

sudo=""
[ "$(id -u)" = 0 ] || sudo="sudo "
if has brew; then
    line="brew install$missing"
elif has apt-get; then
    line="${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq --no-install-recommends$missing"
elif has dnf; then
    line="${sudo}dnf install -y$(echo "$missing" | sed 's/ffmpeg/ffmpeg-free/')"
elif has pacman; then
    line="${sudo}pacman -S --noconfirm$missing"
else
    echo "Install these with your system's package manager, then run this again:$missing" >&2
    exit 1
fi

echo "Missing:$missing. Installing with: $line" >&2
if ! DEBIAN_FRONTEND=noninteractive sh -c "$line"; then
    echo "That did not work. Run this line as an administrator, then try again:" >&2
    echo "    $line" >&2
    exit 1
fi
