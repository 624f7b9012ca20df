"""What kernels print, among Python's own output."""

import subprocess
import sys

SCRIPT = """
import sys
import gantry

device = gantry.device("cpu")
kernel, queue = gantry.load(sys.argv[1], device).speak, device.create_queue()
print("before")
kernel(1, range=1, queue=queue)
queue.wait()
print("after")
try:
    kernel(0, range=1, queue=queue)
    queue.wait()
except gantry.Error as error:
    print(error.reason)
"""


def test_output_keeps_its_order_in_a_pipe(tmp_path):
    source = tmp_path / "speak.c"
    source.write_text('GANTRY_KERNEL void speak(gantry_item item, int n) { printf("n = %d\\n", n); assert(n); }')
    result = subprocess.run([sys.executable, "-c", SCRIPT, source], capture_output=True, text=True, check=True)
    assert result.stdout == "before\nn = 1\nafter\nn = 0\nkernel_fault\n"
