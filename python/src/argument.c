#include "argument.h"

/* A library without records holds a struct's fields in its last dimension. */
static bool holds_structs(const array_view *view, uint32_t size) {
    return size == 0 || view->element.size == size || (view->element.code != DLPACK_OPAQUE && view->row_bytes == size);
}

static bool check_elements(const gantry_parameter_info *parameter, const array_view *view, const subject *what) {
    element given = view->element, wanted = element_of_type(parameter->element_type, parameter->element_size);
    if (parameter->element_type == GANTRY_TYPE_STRUCT)
        return holds_structs(view, wanted.size) ||
               REFUSE(what, "is an array of %s, but the kernel takes structs of %u bytes", element_get_name(given).text,
                      wanted.size);
    if (wanted.code == DLPACK_OPAQUE) return true;
    if (given.size != wanted.size || (given.code == DLPACK_BOOL ? DLPACK_UINT : given.code) != wanted.code)
        return REFUSE(what, "is an array of %s, but the kernel takes %s", element_get_name(given).text,
                      element_get_name(wanted).text);
    return ((uintptr_t)view->address & (wanted.size - 1)) == 0 || view->bytes == 0 ||
           REFUSE(what, "is not aligned to its elements' %u bytes", wanted.size);
}

static bool take_array(const gantry_parameter_info *parameter, const array_view *view, const subject *what,
                       gantry_arg *arg, uint64_t *word) {
    *word = (uintptr_t)view->address;
    *arg = (gantry_arg){word, sizeof(void *), GANTRY_TYPE_POINTER};
    if (view->is_address) return true;
    return check_elements(parameter, view, what) &&
           view_check_access(view, parameter->read_only == GANTRY_FACT_NO, what);
}

static bool take_bytes(const gantry_parameter_info *parameter, const array_view *view, const subject *what,
                       gantry_arg *arg) {
    if (view->place.type != DLPACK_CPU || view->is_address || !view->contiguous)
        return REFUSE(what, "is passed by value, so it must be contiguous bytes on the host");
    if (view->bytes != parameter->size)
        return REFUSE(what, "has %llu bytes, but the kernel takes a value of %u", (unsigned long long)view->bytes,
                      parameter->size);
    *arg = (gantry_arg){view->address, parameter->size, GANTRY_TYPE_UNKNOWN};
    return true;
}

/* A binary tells only a parameter's size, so the value's own type decides. */
static bool convert_untyped(const gantry_parameter_info *parameter, PyObject *value, const subject *what,
                            gantry_arg *arg, uint64_t *word, array_view *view) {
    if (PyLong_Check(value)) return element_pack((element){DLPACK_INT, parameter->size}, true, value, what, word);
    if (PyFloat_Check(value)) return element_pack((element){DLPACK_FLOAT, parameter->size}, false, value, what, word);
    if (!view_open(value, false, what, view)) return false;
    bool is_value = PyBytes_Check(value) || (view->is_scalar && !view->is_address && view->place.type == DLPACK_CPU);
    if (is_value || parameter->size != sizeof(void *)) return take_bytes(parameter, view, what, arg);
    return take_array(parameter, view, what, arg, word);
}

bool argument_convert(const kernel_object *kernel, const gantry_parameter_info *parameter, PyObject *value,
                      const subject *what, gantry_arg *arg, uint64_t *word, array_view *view) {
    uint32_t type = parameter->type;
    view->owner = NULL;
    *word = 0;
    *arg = (gantry_arg){word, parameter->size, type};
    if (value == Py_None &&
        (type == GANTRY_TYPE_POINTER || (type == GANTRY_TYPE_UNKNOWN && arg->size == sizeof(void *))))
        return true;
    switch (type) {
    case GANTRY_TYPE_POINTER:
        return view_open(value, parameter->element_type == GANTRY_TYPE_STRUCT, what, view) &&
               take_array(parameter, view, what, arg, word);
    case GANTRY_TYPE_STRUCT: return view_open(value, false, what, view) && take_bytes(parameter, view, what, arg);
    case GANTRY_TYPE_UNKNOWN: return convert_untyped(parameter, value, what, arg, word, view);
    case GANTRY_TYPE_LOCAL:
        if (!element_pack((element){DLPACK_UINT, sizeof arg->size}, false, value, what, word)) return false;
        *arg = (gantry_arg)GANTRY_ARG_LOCAL((uint32_t)*word);
        return true;
    default: /* Native code doesn't keep an integer's sign. */
        return element_pack(element_of_type(type, parameter->size), kernel->info.kind == GANTRY_KERNEL_NATIVE, value,
                            what, word);
    }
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
