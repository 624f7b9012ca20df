"""The host's cost of a launch with three arrays from Python, beside CuPy's RawKernel and Triton, on an NVIDIA GPU.

Contenders take turns, in another order each round. A batch is too short to fill the driver's queue, and the device is
idle when it starts. Each loop is written out, so that no contender pays for a call that its users wouldn't make.
"""

import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cupy
import numpy
import torch
import triton
import triton.language as tl

import gantry

HERE = Path(__file__).parent
ITEMS, GROUP_SIZE = 1024, 256
BATCH, ROUNDS = 500, 40

Loop = Callable[[Any, Any, Any], None]


@triton.jit
def triton_add(x: tl.tensor, y: tl.tensor, sums: tl.tensor, group_size: tl.constexpr) -> None:
    i = tl.program_id(0) * group_size + tl.arange(0, group_size)
    tl.store(sums + i, tl.load(sums + i) + tl.load(x + i) + tl.load(y + i))


def triton_loop(x: Any, y: Any, sums: Any) -> None:
    launch, group_size = triton_add[(ITEMS // GROUP_SIZE,)], GROUP_SIZE
    for _ in range(BATCH):
        launch(x, y, sums, group_size)


def raw_kernel_loop(kernel: Any) -> Loop:
    def loop(x: Any, y: Any, sums: Any) -> None:
        grid, block = (ITEMS // GROUP_SIZE,), (GROUP_SIZE,)
        for _ in range(BATCH):
            kernel(grid, block, (x, y, sums))

    return loop


def gantry_loop(kernel: gantry.Kernel, items: int) -> Loop:
    def loop(x: Any, y: Any, sums: Any) -> None:
        for _ in range(BATCH):
            kernel(x, y, sums, range=items)

    return loop


def to_torch(values: Any) -> Any:
    return torch.from_numpy(values).cuda()


@dataclass
class Contender:
    name: str
    loop: Loop
    upload: Callable[[Any], Any]
    runs: bool = True
    microseconds: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.arrays = [self.upload(numpy.full(ITEMS, value, numpy.int32)) for value in (1, 2, 0)]

    def sample(self) -> None:
        torch.cuda.synchronize()
        start = time.perf_counter()
        self.loop(*self.arrays)
        self.microseconds.append((time.perf_counter() - start) * 1e6 / BATCH)

    def check(self) -> None:
        expected, found = 3 * BATCH * len(self.microseconds) * self.runs, set(self.arrays[2].tolist())
        if found != {expected}:
            raise SystemExit(f"{self.name} computed {sorted(found)[:4]}, not {expected}")


def measure(heading: str) -> None:
    portable, native = gantry.load(HERE / "add.c").add, gantry.load(HERE / "add.cu").add
    raw_kernel = cupy.RawKernel((HERE / "add.cu").read_text(), "add")
    contenders = [
        Contender("CuPy's RawKernel", raw_kernel_loop(raw_kernel), cupy.asarray),
        Contender("Triton", triton_loop, to_torch),
    ]
    for library, upload in ("CuPy", cupy.asarray), ("PyTorch", to_torch):
        contenders += [
            Contender(f"Gantry, {library} arrays", gantry_loop(portable, ITEMS), upload),
            Contender("  a native kernel", gantry_loop(native, ITEMS), upload),
            Contender("  an empty launch", gantry_loop(portable, 0), upload, runs=False),
        ]
    order = random.Random(0)
    for _ in range(1 + ROUNDS):
        for contender in order.sample(contenders, len(contenders)):
            contender.sample()

    # The first round warms up.
    quartiles = [statistics.quantiles(contender.microseconds[1:]) for contender in contenders]
    print(f"\n{heading:<26}{'us':>7}{'spread':>8}{'RawKernel':>11}{'Triton':>8}")
    for contender, (low, median, high) in zip(contenders, quartiles, strict=True):
        contender.check()
        ratios = f"{median / quartiles[0][1]:>11.2f}{median / quartiles[1][1]:>8.2f}"
        print(f"{contender.name:<26}{median:>7.2f}{(high - low) / 2 / median:>8.1%}{ratios}")


def main() -> None:
    info = gantry.device().info
    print(f"{info.description}, {info.driver}; CuPy {cupy.__version__}, PyTorch {torch.__version__}, ", end="")
    print(f"Triton {triton.__version__}")
    measure("On the default stream")
    with torch.cuda.stream(torch.cuda.Stream()), cupy.cuda.Stream(non_blocking=True):
        measure("On other streams")


if __name__ == "__main__":
    main()
