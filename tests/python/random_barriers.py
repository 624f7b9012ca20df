"""Seeded random kernels with barriers and collectives in branches and loops, run both split and on fibers.

    python random_barriers.py FIRST LAST [-O0]

tries a program for each seed, and prints the source of each kernel whose bits differ. No kernel has a race.
"""

import itertools
import math
import random
import sys
from contextlib import contextmanager
from enum import IntEnum

import numpy as np

import gantry

KERNELS = 10
GROUPS = (3, 2)
SHAPES = [(1,), (7,), (32,), (64,), (100,), (256,), (16, 16), (8, 5, 3), (33, 2)]
WORDS = 8  # that each item gives

PRELUDE = """
#include <gantry/kernel.h>
typedef struct { uint32_t low, high[2]; } pair;
GANTRY_FUNCTION uint32_t rank_of(gantry_group_item item) {
    return (item.local_id[2] * item.group_size[1] + item.local_id[1]) * item.group_size[0] + item.local_id[0];
}
GANTRY_FUNCTION uint32_t mix(uint32_t a, uint32_t b) { if (a & 4) return a - b; return a * 31 + (b >> 3); }
GANTRY_FUNCTION void bump(uint32_t *place, uint32_t by) { *place += by; }
GANTRY_FUNCTION pair swap(pair p) { return (pair){p.high[1], {p.low, p.high[0]}}; }
GANTRY_FUNCTION uint32_t pass(gantry_group_item item, GANTRY_LOCAL uint32_t *tile, uint32_t value, uint32_t from,
                              uint32_t rounds) {
    for (;; rounds--) {
        tile[rank_of(item)] = value;
        gantry_group_barrier(item);
        value += tile[from];
        gantry_group_barrier(item);
        if (!rounds) return value;
    }
}
"""

PARAMETERS = "const uint32_t *in, const uint32_t *same, uint32_t *out, uint32_t *posts, uint32_t n"

GROUP_OPENING = """
GANTRY_KERNEL {bounds} void {name}(gantry_group_item item, {parameters}) {{
    GANTRY_LOCAL uint32_t tile[256], wide[600], counts[4];
    const uint32_t rank = rank_of(item), items = item.group_size[0] * item.group_size[1] * item.group_size[2];
    const uint32_t all = items * (uint32_t)(item.group_count[0] * item.group_count[1]);
    const uint32_t lane = gantry_sub_group_lane(item), team = gantry_sub_group_id(item);
    const uint32_t x = item.local_id[0], y = item.local_id[1], band = (uint32_t)item.group_id[1];
    uint64_t place = (item.group_id[1] * item.group_count[0] + item.group_id[0]) * items + rank;
    tile[rank] = in[place];
    for (uint32_t i = rank; i < 600; i += items) wide[i] = i;
    if (rank == 0) counts[0] = counts[1] = counts[2] = counts[3] = 0;
    gantry_group_barrier(item);"""

RANGE_OPENING = """
GANTRY_KERNEL void {name}(gantry_item item, {parameters}) {{
    const uint32_t x = item.id[0], y = item.id[1], rank = (item.id[2] * item.size[1] + y) * item.size[0] + x;
    const uint32_t items = 256, lane = x % 32, team = x / 32, band = item.size[1], *wide = in;
    uint64_t place = rank;"""

BODY = """
    uint64_t w = in[place];
    uint32_t *own = out + place * {words};
    uint32_t e = n, u = n + band, v = items, g = team, a = in[place], b = rank, c = 1;
    int32_t s = (int32_t)rank - 20;
    float f = (float)(a & 1023) / 7;
    uint32_t row[4] = {{a, 1, 2}};
    pair p = {{b, {{c, a}}}};
{body}
    own[0] ^= a + e, own[1] ^= b + u, own[2] ^= c + v, own[3] ^= (uint32_t)s + g, own[4] ^= (uint32_t)(w ^ w >> 32);
    own[5] ^= row[0] + row[1] * 3 + row[2] * 5 + row[3] * 7, own[6] ^= p.low + p.high[0] * 3 + p.high[1] * 5;
    ((float *)own)[7] = f;
}}
"""


class Reach(IntEnum):
    """The items that agree on a value, or that come to a statement together."""

    ITEM, SUB_GROUP, GROUP, GRID = range(4)


VARIABLES = {Reach.ITEM: ["a", "b", "c"], Reach.SUB_GROUP: ["g"], Reach.GROUP: ["u", "v"], Reach.GRID: ["e"]}
# `same` holds one value, so a load from it agrees, though nothing shows that it will.
LEAVES = {
    Reach.ITEM: ["rank", "rank", "lane", "x", "y", "(uint32_t)item.id[0]", "(uint32_t)s", "p.high[1]"],
    Reach.SUB_GROUP: ["team"],
    Reach.GROUP: ["band", "in[u % 64]"],
    Reach.GRID: ["n", "items", "same[rank % 256]"],
}


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.counters = []  # of the loops around, each with its reach
        self.loop = None  # the reach of the innermost one's body
        self.depth = 0
        self.names = itertools.count()
        self.is_range = self.random.random() < 0.15
        self.is_cooperative = not self.is_range and self.random.random() < 0.2
        # A lane that has returned has no value to give, and a group that has can't come to a grid barrier.
        self.returns = not self.is_cooperative and self.random.random() < 0.3
        self.shape = self.random.choice(SHAPES) if self.random.random() < 0.3 else None

    def pick(self, *choices):
        return self.random.choice(choices)

    def constant(self):
        return f"{self.pick(0, 1, 2, 3, 5, 8, 16, 17, 31, 32, 40, 100, 0x7FFFFFF0, 0xFFFFFFF0)}u"

    def value(self, reach, depth=2):
        if depth == 0 or self.random.random() < 0.25:
            level = reach if self.random.random() < 0.6 else Reach(self.random.randint(reach, Reach.GRID))
            return self.pick(*VARIABLES[level], *LEAVES[level], *(name for name, own in self.counters if own >= reach))
        left, right = self.value(reach, depth - 1), self.value(reach, depth - 1)
        return self.pick(
            f"({left} {self.pick('+', '+', '-', '*', '^', '&', '|')} {right})",
            f"({left} {self.pick('+', '-', '*')} {self.constant()})",
            f"({left} {self.pick('/', '%')} {self.pick(2, 3, 8, 10, 32)}u)",
            f"({left} {self.pick('<<', '>>', '&')} {self.pick(1, 3, 7, 15)})",
            f"(uint32_t)((int32_t){left} {self.pick('/ 8', '% 16', '>> 3')})",
            f"(uint32_t)((int64_t)(int32_t){left} * 3 >> 20)",
            f"({self.condition(reach, depth - 1)} ? {left} : {right})",
            f"in[({left}) % 2048]",
            f"mix({left}, {right})",
        )

    def condition(self, reach, depth=1):
        left, sign = self.value(reach, depth), self.pick("<", "<", "<=", ">", ">=", "==", "!=")
        right = self.pick(self.constant(), self.value(Reach(max(reach, self.pick(*Reach))), 0))
        test = self.pick(f"{left} {sign} {right}", f"(int32_t){left} {sign} (int32_t){right}", f"({left} & 1)")
        if depth and self.random.random() < 0.25:
            return f"({test} {self.pick('&&', '||')} {self.condition(reach, depth - 1)})"
        return f"({test})"

    def add(self, line):
        self.lines.append("    " * (self.depth + 1) + line)

    @contextmanager
    def braces(self, opening, closing="}"):
        self.add(opening + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.add(closing)

    def assignment(self, reach):
        level = Reach(self.random.randint(Reach.ITEM, reach))
        value, index = self.value(Reach.ITEM), self.value(self.pick(Reach.ITEM, Reach.GROUP), 1)
        if self.random.random() < 0.6:
            return self.add(f"{self.pick(*VARIABLES[level])} {self.pick('=', '+=', '^=')} {self.value(level)};")
        return self.add(self.pick(
            f"s = (int32_t)({value} % 1000) - 500;",
            f"f = f * 0.75f + (float)({value} & 255) / 3;",
            f"w = w * 5 + (uint64_t)(int64_t)s + {value};",
            f"row[{self.pick('1', '3', f'{index} & 3')}] += {value};",
            f"b += row[{self.pick('0', f'{index} % 4')}];",
            f"bump(&{self.pick('c', 'row[2]', 'p.low')}, {value});",
            "p = swap(p);",
            f"own[{index} % 7] += {value};",
            f"a += own[{index} % 7];",
            f"a += wide[{index} % 600];",
            "c++;" if self.is_range else f"gantry_atomic_add(&counts[{index} & 3], {value} | 1);",
        ))  # fmt: skip

    def collective(self, reach):
        level = Reach(self.random.randint(Reach.SUB_GROUP, reach))
        scope, value, operation = f"gantry_{level.name.lower()}", self.value(Reach.ITEM), self.pick("add", "min", "max")
        target = self.pick(*VARIABLES[Reach(self.random.randint(Reach.ITEM, level))])
        barrier = f"{scope}_barrier(item);"
        choices = [
            barrier,
            f"{target} += {scope}_reduce_{operation}(item, {value});",
            f"f = f / 2 + {scope}_reduce_{operation}(item, f) / 1024;",
            f"w ^= {scope}_reduce_add(item, w) * 3;",
        ]
        if level == Reach.GRID:
            choices += [
                f"posts[place] = {value}; {barrier} a += posts[{value} % all]; {barrier}",
                f"{scope}_reduce_add_each(item, row, {self.pick('2', 'n % 4')});",
            ]
        else:
            choices += [
                f"b += {scope}_{self.pick('scan', 'exclusive_scan')}_{operation}(item, {value});",
                f"f = f / 2 + {scope}_scan_{operation}(item, f) / 1024;",
                f"{target} += {scope}_{self.pick('any', 'all')}(item, {self.condition(Reach.ITEM)});",
            ]
        if level == Reach.SUB_GROUP:
            choices.append(f"w += {scope}_ballot(item, {self.condition(Reach.ITEM)});")
        if level == Reach.SUB_GROUP and not self.returns:
            way = self.pick("up", "down", "xor")
            choices += [
                f"a += {scope}_shuffle_{way}(item, {value}, {self.value(level, 1)} % 40);",
                f"f += {scope}_shuffle(item, f, {value} % 70) / 4;",
            ]
        if level == Reach.GROUP:
            choices += [
                f"c += pass(item, tile, {value}, {self.value(Reach.ITEM)} % items, {self.value(level, 1)} % 3);",
                f"tile[rank] = {value}; {barrier} if (rank >= 3) a += tile[rank - 3]; {barrier}",
                f"{barrier} {target} += counts[{self.pick(0, 3)}]; {barrier}",
                f"{barrier} for (uint32_t i = rank; i < {self.value(level, 1)} % 600; i += items) "
                f"{{ b += wide[i]; wide[i] = {value}; }} {barrier}",
            ]
        if level == Reach.GROUP and not self.returns:
            choices.append(f"{target} += {scope}_broadcast(item, {value}, {self.value(level, 1)} % items);")
        self.add(self.pick(*choices))

    def narrow(self, reach):
        return reach if self.random.random() < 0.6 else Reach(self.random.randint(Reach.ITEM, reach))

    def branch(self, reach):
        inner, kind = self.narrow(reach), self.pick("if", "else", "switch", "goto")
        if kind == "switch":
            outer, self.loop = self.loop, None
            with self.braces(f"switch ({self.value(inner)} % 4)"):
                for label in ("case 0", "default", "case 2"):
                    self.add(f"{label}:;")
                    self.block(inner, 2)
                    self.add(self.pick("break;", ""))
            self.loop = outer
        elif kind == "goto":
            label = f"skip{next(self.names)}"
            with self.braces(f"if {self.condition(inner)} goto {label};", f"}} {label}:;"):
                self.block(inner)
        else:
            for opening in [f"if {self.condition(inner)}", "else"][: 1 + (kind == "else")]:
                with self.braces(opening):
                    self.block(inner)

    def repeat(self, reach):
        inner, i, outer = self.narrow(reach), f"i{next(self.names)}", self.loop
        bound = self.pick("3u", f"{self.value(inner, 1)} % 4")
        forms = [
            (f"for (uint32_t {i} = 0; {i} < 2; {i}++)", "}"),
            (f"for (uint32_t {i} = {bound}; {i} > 0; {i} /= 2)", "}"),
            (f"{{ uint32_t {i}; for ({i} = 1; {i} < 3; a += {i}, {i}++, b ^= {i})", f"}} c += {i}; }}"),
            (f"{{ uint32_t {i} = 0; do", f"}} while (++{i} < {bound}); }}"),
        ]
        if inner == Reach.ITEM:
            forms.append((f"for (uint32_t {i} = rank; {i} < {self.pick('n', '3 * items - 2')}; {i} += items)", "}"))
            forms.append((f"{{ uint32_t {i} = rank; c += {i}; while ({i} < n) {{", f"}} {i} += items; }} }}"))
        opening, closing = self.pick(*forms)
        self.loop = None if "while" in opening else inner
        with self.braces(opening, closing):
            self.counters.append((i, inner))
            self.block(inner)
            self.counters.pop()
        self.loop = outer

    def leave(self, reach):
        if self.loop == reach and self.random.random() < 0.7:
            self.add(f"if {self.condition(reach)} {self.pick('break', 'continue')};")
        elif self.returns:
            test = f"{self.condition(self.narrow(reach))} && {self.condition(Reach.ITEM)}"
            self.add(f"if ({test}) {{ own[0] ^= a + b + c; return; }}")

    def block(self, reach, most=3):
        kinds = [self.assignment] * 4 + [self.leave] + [self.collective] * (3 if reach and not self.is_range else 0)
        kinds += [self.branch, self.repeat] * max(0, 3 - self.depth) * (len(self.lines) < 40)
        for _ in range(self.random.randint((most + 1) // 2, most)):
            self.pick(*kinds)(reach)

    def write(self, name):
        self.block(Reach.GRID if self.is_cooperative else Reach.GROUP, 8)
        bounds = f"GANTRY_REQUIRED_GROUP_SIZE({', '.join(map(str, self.shape))})" if self.shape else ""
        opening = RANGE_OPENING if self.is_range else GROUP_OPENING
        body = "\n".join(self.lines)
        return (opening + BODY).format(name=name, bounds=bounds, parameters=PARAMETERS, words=WORDS, body=body)


def run(kernel, method, shape, is_cooperative, n):
    items = math.prod(shape) * math.prod(GROUPS)
    data = np.random.default_rng(n).integers(0, 1 << 32, 2048, np.uint32)
    out = np.zeros(items * WORDS, np.uint32)
    launch = {"groups": (*GROUPS, 1), "group_size": shape, "cooperative": is_cooperative}
    if kernel.info.kind == "range":
        launch = {"range": [size * count for size, count in zip((*shape, 1, 1), (*GROUPS, 1), strict=False)]}
    else:
        assert kernel.plan(**launch).cpu_method == method
    kernel(data, np.full(256, n + 2, np.uint32), out, np.zeros(items, np.uint32), n, **launch)
    return out


def find_differences(seed, level="-O3"):
    """Gives the shape and source of each of a program's kernels that is wrong when split."""
    writers = {f"k{number}": Writer(number) for number in range(seed * KERNELS, (seed + 1) * KERNELS)}
    sources = {name: writer.write(name) for name, writer in writers.items()}
    text, device = PRELUDE + "".join(sources.values()), ("cpu:h100", "cpu:mi300x")[seed % 2]
    split = gantry.compile(text, device=device, fma=False, cache=False, compiler_options=[level])
    # The oracle needn't be fast, and takes a fraction of the time to compile.
    fibers = gantry.compile(
        text, device=device, fma=False, cache=False, defines={"GANTRY_CPU_FIBERS": 1}, compiler_options=["-O0"]
    )
    wrong = []
    for name, writer in writers.items():
        for shape in [writer.shape] * 2 if writer.shape else writer.random.sample(SHAPES, 4):
            launch = shape, writer.is_cooperative, writer.random.randrange(300)
            if not np.array_equal(run(split[name], "split", *launch), run(fibers[name], "fibers", *launch)):
                wrong.append(f"/* {device}, {launch} */{sources[name]}")
                break
    return wrong


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    failures = 0
    for source in (source for seed in seeds for source in find_differences(seed, *sys.argv[3:])):
        print(source, flush=True)
        failures += 1
    print(f"{failures} of {len(seeds) * KERNELS} kernels differ")
    sys.exit(failures != 0)
