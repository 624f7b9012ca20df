#!/bin/sh
# usage: transcript.sh GANTRY FILE
#
# The file's first line is "$ gantry WORDS", and the rest is what that must print.
set -euf
# shellcheck disable=SC2046 # the words are to be split
printed=$("$1" $(sed -n '1s/^\$ gantry //p' "$2"))
printf '%s\n%s\n' "$(head -n 1 "$2")" "$printed" | diff --ignore-trailing-space "$2" -
