#include "transfer.h"

#include "argument.h"
#include "submission.h"

static const subject destination = {.name = "the destination"}, source = {.name = "the source"};

void transfer_close(transfer *self) {
    view_close(&self->views[0]);
    view_close(&self->views[1]);
}

static bool open_side(PyObject *array, device_object *device, bool takes_host, const subject *what, array_view *view) {
    if (!view_open(array, false, what, view)) return false;
    if (view->is_address) return REFUSE(what, "is an address, which has no size");
    view->is_written = what == &destination;
    return view_check_contiguous(view, what) &&
           (!(view->is_written && view->read_only) || REFUSE(what, "is read-only, but would be written")) &&
           ((takes_host && view->place.type == DLPACK_CPU) || argument_check_place(view, device, what, NULL));
}

static bool check_alike(const array_view *to, const array_view *from) {
    if (to->element.code != from->element.code || to->element.size != from->element.size)
        return REFUSE(&source, "is an array of %s, but the destination one of %s", element_get_name(from->element).text,
                      element_get_name(to->element).text);
    return to->bytes == from->bytes || REFUSE(&source, "has %llu bytes, but the destination %llu",
                                              (unsigned long long)from->bytes, (unsigned long long)to->bytes);
}

bool transfer_open_copy(transfer *self, device_object *device, PyObject *args) {
    PyObject *to, *from;
    *self = (transfer){0};
    if (PyArg_ParseTuple(args, "OO:copy", &to, &from) && open_side(to, device, true, &destination, &self->views[0]) &&
        open_side(from, device, true, &source, &self->views[1]) && check_alike(&self->views[0], &self->views[1]))
        return true;
    transfer_close(self);
    return false;
}

static bool read_pattern(transfer *self, PyObject *value) {
    static const subject what = {.name = "the value"};
    element type = self->views[0].element;
    self->pattern_bytes = type.size;
    if (!PyBytes_Check(value)) return element_pack(type, false, value, &what, self->pattern);
    if (PyBytes_GET_SIZE(value) != type.size || type.size > sizeof self->pattern)
        return REFUSE(&what, "has %zd bytes, but must have an element's %u, and at most %zu", PyBytes_GET_SIZE(value),
                      type.size, sizeof self->pattern);
    memcpy(self->pattern, PyBytes_AS_STRING(value), type.size);
    return true;
}

bool transfer_open_fill(transfer *self, device_object *device, PyObject *args) {
    PyObject *to, *value;
    *self = (transfer){0};
    if (PyArg_ParseTuple(args, "OO:fill", &to, &value) && open_side(to, device, false, &destination, &self->views[0]) &&
        read_pattern(self, value))
        return true;
    transfer_close(self);
    return false;
}

static gantry_status enqueue(gantry_queue *queue, const transfer *self) {
    const array_view *to = &self->views[0], *from = &self->views[1];
    if (from->owner) return gantry_queue_copy(queue, to->address, from->address, to->bytes);
    return gantry_queue_fill(queue, to->address, self->pattern, self->pattern_bytes, to->bytes);
}

static PyObject *submit(queue_object *queue, transfer_opener *open, PyObject *args) {
    transfer self;
    submission work;
    if (!open(&self, queue->device, args)) return NULL;
    bool queued = submission_open(&work, queue->device, (PyObject *)queue, self.views, COUNT_OF(self.views));
    if (queued) {
        queued = submission_start(&work) && succeeded(WITHOUT_GIL(enqueue(queue->handle, &self))) &&
                 submission_finish(&work, NULL);
        submission_close(&work);
    }
    transfer_close(&self);
    return queued ? Py_NewRef(Py_None) : NULL;
}

PyObject *transfer_queue_copy(queue_object *queue, PyObject *args) {
    return submit(queue, transfer_open_copy, args);
}

PyObject *transfer_queue_fill(queue_object *queue, PyObject *args) {
    return submit(queue, transfer_open_fill, args);
}

/* ---- Variables --------------------------------------------------------------------------------------------------- */

/* Bytes may hold anything. */
static bool check_elements(const gantry_variable_info *info, const array_view *view, const subject *what) {
    element wanted = element_of_type(info->element_type, info->element_size), given = view->element;
    return wanted.code == DLPACK_OPAQUE || given.size == 1 || parameter_takes_loosely(wanted, given) ||
           REFUSE(what, "holds %s, but the variable '%s' holds %s", element_get_name(given).text, info->name,
                  element_get_name(wanted).text);
}

/* A new reference to the value as it is, or to the bytes of one element if it is one of Python's numbers. */
static PyObject *as_array(const gantry_variable_info *info, PyObject *value) {
    element type = element_of_type(info->element_type, info->element_size);
    bool is_typed = type.code != DLPACK_OPAQUE;
    if (!PyLong_Check(value) && !(is_typed ? PyFloat_Check(value) : PyFloat_CheckExact(value))) return Py_NewRef(value);
    uint64_t packed;
    bool is_packed = is_typed ? element_pack(type, false, value, &source, &packed)
                              : REFUSE(&source,
                                       "is a number, but the program doesn't show the type of '%s'; give "
                                       "one that has a type, such as numpy.int32(%R)",
                                       info->name, value);
    return is_packed ? PyBytes_FromStringAndSize((const char *)&packed, type.size) : NULL;
}

static gantry_status enqueue_variable(gantry_queue *queue, const variable_transfer *asked, const array_view *view) {
    if (asked->writes)
        return gantry_queue_write_variable(queue, asked->program, asked->name, asked->offset, view->address,
                                           view->bytes);
    return gantry_queue_read_variable(queue, asked->program, asked->name, asked->offset, view->address, view->bytes);
}

static bool submit_variable(const variable_transfer *asked, array_view *view) {
    submission work;
    if (!submission_open(&work, asked->device, asked->queue, view, 1)) return false;
    bool queued = submission_start(&work) &&
                  succeeded(WITHOUT_GIL(enqueue_variable(work.queue->handle, asked, view))) &&
                  submission_finish(&work, NULL);
    submission_close(&work);
    return queued;
}

PyObject *transfer_variable(const variable_transfer *asked) {
    const subject *what = asked->writes ? &source : &destination;
    gantry_variable_info info = GANTRY_INIT(gantry_variable_info);
    if (!succeeded(WITHOUT_GIL(gantry_program_find_variable(asked->program, asked->name, &info)))) return NULL;
    PyObject *array = asked->writes ? as_array(&info, asked->value) : Py_NewRef(asked->value);
    array_view view = {0};
    bool queued = array && open_side(array, asked->device, true, what, &view) && check_elements(&info, &view, what) &&
                  submit_variable(asked, &view);
    bool is_known = asked->writes && view.place.type == DLPACK_CPU;
    PyObject *written = !queued    ? NULL
                        : is_known ? PyBytes_FromStringAndSize(view.address, (Py_ssize_t)view.bytes)
                                   : Py_NewRef(Py_None);
    view_close(&view);
    Py_XDECREF(array);
    return written;
}
