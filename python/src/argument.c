#include "argument.h"

#include "cast.h"

typedef struct conversion {
    const kernel_object *kernel;
    kernel_parameter *parameter;
    PyObject *value;
    unsigned casts;
    const subject *what;
    gantry_arg *arg;
    argument_value *room;
    array_view *view;
} conversion;

static bool open_view(const conversion *self, bool needs_rows) {
    return view_open(self->value, needs_rows, self->what, self->view);
}

/* A pointer that isn't known to be const may be written through, but only one that is known not to be refuses. */
static bool take_array(const conversion *self) {
    array_view *view = self->view;
    uint32_t read_only = self->casts & CAST_CONST ? GANTRY_FACT_YES : self->parameter->info.read_only;
    bool tells_size = device_is_checked(self->kernel->device) && !view->is_address;
    self->room->span = (gantry_memory_span){view->address, view->bytes};
    *self->arg = (gantry_arg){self->room, sizeof(void *), tells_size ? GANTRY_TYPE_SPAN : GANTRY_TYPE_POINTER};
    if (view->is_address) return true;
    view->is_written = read_only != GANTRY_FACT_YES;
    return (self->casts & CAST_UNTYPED || parameter_check_array(self->parameter, self->value, view, self->what)) &&
           view_check_contiguous(view, self->what) &&
           (!view->read_only || read_only != GANTRY_FACT_NO ||
            REFUSE(self->what, "is read-only, but would be written; if the kernel only reads it, make its pointer "
                               "const or pass gantry.as_const(it)"));
}

static bool take_bytes(const conversion *self) {
    const array_view *view = self->view;
    uint32_t size = self->parameter->info.size;
    if (view->place.type != DLPACK_CPU || view->is_address || !view->contiguous)
        return REFUSE(self->what, "is passed by value, so it must be contiguous bytes on the host");
    if (view->bytes != size)
        return REFUSE(self->what, "has %llu bytes, but the kernel takes a value of %u", (unsigned long long)view->bytes,
                      size);
    *self->arg = (gantry_arg){view->address, size, GANTRY_TYPE_UNKNOWN};
    return true;
}

/* Only the parameter's size counts, so the value's own type decides. */
static bool convert_untyped(const conversion *self) {
    uint32_t size = self->parameter->info.size;
    PyObject *value = self->value;
    const array_view *view = self->view;
    self->arg->type = GANTRY_TYPE_UNKNOWN;
    if (value == Py_None && size == sizeof(void *)) return true;
    if (PyLong_Check(value) || PyFloat_Check(value)) {
        element own = {PyLong_Check(value) ? DLPACK_INT : DLPACK_FLOAT, size};
        return element_pack(own, true, value, self->what, &self->room->word);
    }
    if (!open_view(self, false)) return false;
    bool is_value = PyBytes_Check(value) || (view->is_scalar && !view->is_address && view->place.type == DLPACK_CPU);
    bool takes_address = size == sizeof(void *) && self->parameter->info.type != GANTRY_TYPE_STRUCT &&
                         self->parameter->info.type != GANTRY_TYPE_FLOAT;
    return is_value || !takes_address ? take_bytes(self) : take_array(self);
}

/* Native code is often given data_ptr(). No memory lies in the first 4 MiB, where most counts would. */
static bool convert_address(const conversion *self) {
    uint64_t *address = &self->room->word;
    view_close(self->view);
    return element_pack((element){DLPACK_UINT, sizeof(void *)}, false, self->value, self->what, address) &&
           (*address == 0 || *address >= 4 << 20 ||
            REFUSE(self->what, "is %R, but the kernel takes a pointer", self->value));
}

static bool convert_pointer(const conversion *self) {
    const kernel_parameter *parameter = self->parameter;
    const array_view *view = self->view;
    if (self->value == Py_None) return true;
    if (parameter->is_native && PyLong_Check(self->value)) return convert_address(self);
    if (!open_view(self, parameter->info.element_type == GANTRY_TYPE_STRUCT && !parameter->is_native)) return false;
    bool is_number = view->is_scalar && parameter->is_native && view->place.type == DLPACK_CPU &&
                     element_is_integer(view->element) && PyIndex_Check(self->value) && !PySequence_Check(self->value);
    return is_number && !view->is_address ? convert_address(self) : take_array(self);
}

/* What has bytes but no value as a number, as `bytes` and ctypes' objects have; or the bits of a 16-bit float, in one
 * of NumPy's integers. */
static bool is_given_as_bytes(PyObject *value, element wanted) {
    if (PyLong_Check(value) || PyFloat_Check(value) || !PyObject_CheckBuffer(value)) return false;
    if (!PyNumber_Check(value)) return true;
    const char *name = Py_TYPE(value)->tp_name;
    return wanted.size == 2 && !element_is_integer(wanted) &&
           (strcmp(name, "numpy.uint16") == 0 || strcmp(name, "numpy.int16") == 0);
}

static bool convert_number(const conversion *self) {
    const gantry_parameter_info *info = &self->parameter->info;
    const array_view *view = self->view;
    element wanted = element_of_type(info->type, info->size);
    if (!self->parameter->is_native || !is_given_as_bytes(self->value, wanted))
        return element_pack(wanted, !(info->flags & GANTRY_PARAMETER_SIGN_KNOWN), self->value, self->what,
                            &self->room->word);
    if (!open_view(self, false)) return false;
    if (view->is_address && element_is_integer(wanted) && wanted.size == sizeof(void *)) return take_array(self);
    return take_bytes(self) && (!view->is_scalar || parameter_takes_loosely(wanted, view->element) ||
                                REFUSE(self->what, "holds %s, but the kernel takes %s",
                                       element_get_name(view->element).text, element_get_name(wanted).text));
}

bool argument_convert(const kernel_object *kernel, kernel_parameter *parameter, PyObject *value, const subject *what,
                      gantry_arg *arg, argument_value *room, array_view *view) {
    unsigned casts = cast_unwrap(&value);
    const conversion self = {kernel, parameter, value, casts, what, arg, room, view};
    uint32_t type = parameter->info.type;
    view->owner = NULL;
    room->word = 0;
    *arg = (gantry_arg){room, parameter->info.size, type};
    if (type == GANTRY_TYPE_POINTER) return convert_pointer(&self);
    if (type == GANTRY_TYPE_LOCAL) {
        if (!element_pack((element){DLPACK_UINT, sizeof arg->size}, false, value, what, &room->word)) return false;
        *arg = (gantry_arg)GANTRY_ARG_LOCAL((uint32_t)room->word);
        return true;
    }
    if (type == GANTRY_TYPE_UNKNOWN || casts & CAST_UNTYPED) return convert_untyped(&self);
    if (type != GANTRY_TYPE_STRUCT) return convert_number(&self);
    return open_view(&self, false) && take_bytes(&self) && parameter_check_fields(parameter, value, view, what);
}

bool argument_check_place(const array_view *view, const device_object *device, const subject *what,
                          const subject *chooser) {
    if (view_is_reachable(view, device)) return true;
    PyObject *place = view_name_place(view);
    PyObject *other = !place    ? NULL
                      : chooser ? subject_describe(chooser)
                                : PyUnicode_FromString(what->kernel ? "the kernel" : "the queue");
    if (other) (void)REFUSE_DEVICE(what, "is on %U, but %U is on %s", place, other, device->info.name);
    Py_XDECREF(other);
    Py_XDECREF(place);
    return false;
}
