#include "call.h"

#include "description.h"
#include "queue.h"

static void close_views(kernel_call *self) {
    while (self->launch.arg_count) view_close(&self->views[--self->launch.arg_count]);
}

void call_close(kernel_call *self) {
    close_views(self);
    if (self->views != self->room.views) PyMem_Free(self->views);
    Py_DECREF(self->kernel);
}

static bool make_room(kernel_call *self, size_t count) {
    if (count <= CALL_INLINE_ARGUMENTS) return true;
    array_view *views = PyMem_Calloc(count, sizeof *self->views + sizeof *self->args + sizeof *self->values);
    if (!views) {
        PyErr_NoMemory();
        return false;
    }
    self->views = views;
    self->args = (gantry_arg *)(views + count);
    self->values = (argument_value *)(self->args + count);
    return true;
}

/* `device` is a gantry.Device or a name. */
static bool move_to(kernel_call *self, PyObject *device) {
    kernel_object *twin = kernel_get_twin(self->kernel, device);
    if (twin) Py_SETREF(self->kernel, twin);
    return twin != NULL;
}

static bool move_to_array(kernel_call *self, const array_view *view, const subject *what) {
    PyObject *device = view->home ? Py_NewRef(view->home) : view_name_place(view);
    bool moved = device && move_to(self, device);
    if (device && !moved)
        (void)REFUSE_DEVICE(what, "is on %V, where the kernel can't be loaded", view->home ? NULL : device,
                            view->home ? view->home->info.name : "");
    Py_XDECREF(device);
    return moved;
}

/* A gantry.Array takes the launch to its own device, which may be checked or a profile, even if this one reaches it. */
static bool leads_elsewhere(const array_view *view, const device_object *device) {
    return view->home ? view->home != device : !view_is_reachable(view, device);
}

/* While `may_move`, the first array chooses the device. */
static bool bind(kernel_call *self, PyObject *const *values, uint32_t count, bool may_move, bool was_moved) {
    const kernel_object *kernel = self->kernel;
    if (!kernel_check_count(kernel, count)) return false;
    subject first = {0};
    for (uint32_t i = 0; i < count; i++) {
        kernel_parameter *parameter = kernel_get_parameter(kernel, count, i);
        array_view *view = &self->views[i];
        subject what = {parameter->info.name, kernel->info.name, i};
        self->launch.arg_count = i + 1;
        if (!argument_convert(kernel, parameter, values[i], &what, &self->args[i], &self->values[i], view))
            return false;
        if (!argument_is_array(&self->args[i], view)) continue;
        if (may_move && !first.kernel && leads_elsewhere(view, kernel->device)) {
            if (!move_to_array(self, view, &what)) return false;
            close_views(self);
            return bind(self, values, count, false, true);
        }
        if (!argument_check_place(view, kernel->device, &what, first.kernel && (may_move || was_moved) ? &first : NULL))
            return false;
        if (!first.kernel) first = what;
    }
    self->launch.args = self->args;
    return true;
}

static bool fill(kernel_call *self, PyObject *const *values, Py_ssize_t count, PyObject *names, call_options options) {
    if (!description_read(names, values + count, &self->launch, &self->queue, options.rest)) return false;
    device_object *device = options.device;
    if (!device && self->queue && Py_IS_TYPE(self->queue, &queue_type)) device = ((queue_object *)self->queue)->device;
    bool may_move = self->kernel->find_twin != NULL;
    if (may_move && device && device != self->kernel->device && !move_to(self, (PyObject *)device)) return false;
    if (options.is_query && count == 0) return true;
    return make_room(self, (size_t)count) && bind(self, values, (uint32_t)count, may_move && !device, false);
}

bool call_open(kernel_call *self, kernel_object *kernel, PyObject *const *values, Py_ssize_t count, PyObject *names,
               call_options options) {
    self->kernel = (kernel_object *)Py_NewRef(kernel);
    self->views = self->room.views;
    self->args = self->room.args;
    self->values = self->room.values;
    if (fill(self, values, count, names, options)) return true;
    call_close(self);
    return false;
}
