/* gantry._core.Build: a program on one device. gantry.Program holds one for each device that it is used on. */
#ifndef PYTHON_BUILD_H
#define PYTHON_BUILD_H

#include "support.h"

extern PyTypeObject build_type;
extern PyMethodDef build_functions[];

#endif
