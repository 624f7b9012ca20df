/* Keeping a host tensor's memory alive, for work that PyTorch knows nothing of.
 *
 * A reference to its storage isn't enough, since resize_ and share_memory_ give the same storage other memory and free
 * the old. So the memory gets a deleter of Gantry's, which calls its own once no pin is left. The deleter's context
 * stays as it is, since page-locked memory and lazy clones depend on that. */
#ifndef PYTHON_PIN_H
#define PYTHON_PIN_H

#include "view.h"

bool pins_setup(void);

/* What keeps any view's memory alive, but for a GPU's tensor only its storage: see pytorch_keep. Views of the same
 * memory of one storage give the same object. */
PyObject *pin_view(const array_view *view);

#endif
