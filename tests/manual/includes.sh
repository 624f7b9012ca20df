#!/bin/sh
# usage: includes.sh ROOT
#
# Each folder includes just what the table in docs/architecture.md says that it may. That page explains the table.
set -eu
rules=$(cd "$(dirname "$0")" && pwd)/includes.awk
cd "$1"

# shellcheck disable=SC2016 # the backquotes are Markdown's
folders=$(sed -n '/^| Folder | Job | May include |$/,/^$/s/^| `\([^`/]*\).*/\1/p' docs/architecture.md)
for folder in src $folders; do echo "$folder"; done | sort -u | while read -r folder; do
    [ ! -d "$folder" ] || find "$folder" -type f
done | sort | LC_ALL=C awk -f "$rules" docs/architecture.md -
