"""What a user of the installed package writes. It takes the path of saxpy.c."""

import sys
from array import array

import gantry

x, y = array("f", [1, 2, 3]), array("f", [10, 20, 30])
saxpy = gantry.load(sys.argv[1]).saxpy
saxpy(2.0, x, y, range=len(x))
print(*map(int, y), "from", gantry.__version__, "in", gantry.__file__)
