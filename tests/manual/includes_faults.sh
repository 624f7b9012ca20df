#!/bin/sh
# includes.sh passes a small tree that follows its table, and names each fault that is then planted there.
set -eu
check=$(cd "$(dirname "$0")" && pwd)/includes.sh
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

add() {
    mkdir -p "$work/tree/$(dirname "$1")"
    echo "$2" >>"$work/tree/$1"
}

make_tree() {
    mkdir -p "$work/tree/docs"
    cat >"$work/tree/docs/architecture.md" <<'END'
| Folder | Job | May include |
|---|---|---|
| `src/low/` | | Nothing |
| `src/ends/` | | `low/files/` |
| `src/ends/a/` | | `ends/`, `low/heap.h` |
| `src/ends/b/` | | Nothing |
| `src/top/` | | `ends/` |
| `tool/` | | Nothing |
END
    add src/low/heap.h '#include <gantry.h>'
    add src/low/files/read.h '#include "low/heap.h"'
    add src/ends/table.h '#include "low/files/read.h"'
    add src/ends/a/a.h '#include "ends/table.h"'
    add src/ends/a/a.c '#include "low/heap.h"'
    add src/ends/b/b.h '/* #include "top/top.h" */'
    add src/top/top.h '#include "ends/table.h"'
    add tool/main.c '#include <stdio.h>'
}

# usage: plant FILE LINE FAULT
plant() {
    rm -r "$work/tree"
    make_tree
    add "$1" "$2"
    if found=$("$check" "$work/tree") || ! echo "$found" | grep -qxF "$3"; then
        printf 'expected the fault "%s", but got "%s"\n' "$3" "$found"
        exit 1
    fi
}

make_tree
"$check" "$work/tree"

plant src/low/heap.h '#include "top/top.h"' 'src/low/heap.h:2: src/low/ may not include src/top/top.h'
plant src/low/x.cuh ' #  include <top/top.h>' 'src/low/x.cuh:1: src/low/ may not include src/top/top.h'
plant src/ends/b/b.c '#include "../a/a.h"' 'src/ends/b/b.c:1: src/ends/b/ may not include src/ends/a/a.h'
plant src/top/top.c '#include "ends/a/a.h"' 'src/top/top.c:1: src/top/ may not include src/ends/a/a.h'
plant src/ends/x.c '#include "low/heap.h"' 'src/ends/x.c:1: src/ends/ may not include src/low/heap.h'
plant src/top/top.c '#include "../../tests/t.h"' 'src/top/top.c:1: src/top/ may not include tests/t.h'
plant tool/main.c '#include "low/heap.h"' 'tool/main.c:2: tool/ may not include src/low/heap.h'
plant src/new/new.c '' 'src/new/ has no row in the table'
plant src/ends/c/c.c '' 'src/ends/c/ has no row in the table'
# shellcheck disable=SC2016 # the backquotes are Markdown's
{
    plant docs/architecture.md '| `src/gone/` | | Nothing |' 'src/gone/ has a row, but no files'
    plant docs/architecture.md '| `src/x/` | | `low/` |' 'src/x/ names src/low/, but includes nothing there'
    plant docs/architecture.md '| `src/x/` | | `y/` |
| `src/y/` | | Nothing |' 'src/x/ names src/y/, which is not above it'
}
