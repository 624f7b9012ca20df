/* Keeping a tensor's memory where it is, for work that PyTorch knows nothing of.
 *
 * A reference to its storage isn't enough, since resize_ gives the same storage other memory. So the storage is also
 * marked as one that can't be resized, as Tensor.numpy() marks it, but only until the pin is dropped. */
#ifndef PYTHON_PIN_H
#define PYTHON_PIN_H

#include "view.h"

bool pins_setup(void);

/* What keeps any view's memory alive and in place. Views of one storage give the same object. */
PyObject *pin_view(const array_view *view);

#endif
