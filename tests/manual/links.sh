#!/bin/sh
# usage: links.sh ROOT
#
# Every relative link leads to a file, and to a heading if it names one. Every function that is named exists.
set -eu
cd "$1"

anchors_of() {
    sed -n 's/^##* //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

find_faults() {
    for page in README.md CONTRIBUTING.md CHANGELOG.md docs/*.md; do
        grep -o ']([^):]*)' "$page" | sed 's/^](//; s/)$//' | while IFS='#' read -r file anchor; do
            target=${file:+$(dirname "$page")/$file}
            [ -e "${target:=$page}" ] && { [ -z "$anchor" ] || anchors_of "$target" | grep -qxF "$anchor"; } ||
                echo "$page: $file#$anchor leads nowhere"
        done
        grep -oE 'gantry_(device|memory|queue|event|program|kernel|graph|plan|cache)_[a-z_]*[a-z]' "$page" | sort -u |
            while read -r name; do grep -rqw "$name" include src || echo "$page: there is no $name"; done
    done
}

faults=$(find_faults)
[ -z "$faults" ] || { echo "$faults" && exit 1; }
