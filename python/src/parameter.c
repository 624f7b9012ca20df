#include "parameter.h"

#define UNLESS_MEANT "; convert it, or if that is meant, pass gantry.as_untyped(it)"

bool parameter_read(kernel_parameter *self, gantry_kernel *kernel, uint32_t index, bool is_native) {
    self->info.struct_size = sizeof self->info;
    self->is_native = is_native;
    if (!succeeded(gantry_kernel_get_parameter(kernel, index, &self->info))) return false;
    self->element = element_of_type(self->info.element_type, self->info.element_size);
    if (!(self->fields = PyMem_Calloc(self->info.field_count, sizeof *self->fields))) {
        PyErr_NoMemory();
        return false;
    }
    for (uint32_t i = 0; i < self->info.field_count; i++) {
        self->fields[i].struct_size = sizeof *self->fields;
        if (!succeeded(gantry_kernel_get_field(kernel, index, i, &self->fields[i]))) return false;
    }
    return true;
}

void parameter_clear(kernel_parameter *self) {
    PyMem_Free(self->fields);
    Py_XDECREF(self->suitable_layout);
}

/* A complex number is two of these. */
static element scalar_of(element type) {
    return type.code == DLPACK_COMPLEX ? (element){DLPACK_FLOAT, type.size / 2} : type;
}

/* Floats of 8 and 16 bits are often held as integers, on either side, for want of their own types. */
bool parameter_takes_loosely(element wanted, element given) {
    given = scalar_of(given);
    if (given.code == DLPACK_OPAQUE) return given.size % wanted.size == 0;
    if (given.size != wanted.size) return false;
    int integers = element_is_integer(given) + element_is_integer(wanted);
    return given.code == wanted.code || integers == 2 || (integers == 1 && wanted.size <= 2);
}

static element element_of_field(const gantry_field_info *field) {
    return element_of_type(field->type == GANTRY_TYPE_POINTER ? GANTRY_TYPE_UNSIGNED : field->type, field->size);
}

/* ---- Structs ----------------------------------------------------------------------------------------------------- */

static PyObject *list_fields(const kernel_parameter *self) {
    PyObject *list = PyList_New(self->info.field_count);
    for (uint32_t i = 0; list && i < self->info.field_count; i++) {
        const gantry_field_info *field = &self->fields[i];
        element type = element_of_field(field);
        int kind = type.code == DLPACK_OPAQUE   ? 'V'
                   : element_is_integer(type)   ? 'i'
                   : type.code == DLPACK_BFLOAT ? 'E'
                                                : 'f';
        PyObject *entry =
            Py_BuildValue("(NICII)", decode_text(field->name), field->offset, kind, field->size, field->count);
        if (entry)
            PyList_SET_ITEM(list, i, entry);
        else
            Py_CLEAR(list);
    }
    return list;
}

/* What decides an array's fields, and so may stand for it in later launches; None if nothing does. */
static PyObject *find_layout(PyObject *value) {
    static PyObject *name;
    if (!name && !(name = PyUnicode_InternFromString("dtype"))) return NULL;
    PyObject *dtype = PyObject_GetAttr(value, name);
    if (dtype || !PyErr_ExceptionMatches(PyExc_Exception)) return dtype;
    PyErr_Clear();
    bool is_ctypes = PyObject_CheckBuffer(value) && !PyMemoryView_Check(value);
    return Py_NewRef(is_ctypes ? (PyObject *)Py_TYPE(value) : Py_None);
}

static bool check_records(kernel_parameter *self, PyObject *value, const subject *what) {
    if ((PyObject *)Py_TYPE(value) == self->suitable_layout) return true;
    PyObject *layout = find_layout(value);
    bool suits = layout && layout == self->suitable_layout;
    if (layout && !suits) {
        PyObject *difference =
            call_python("gantry._fields", "compare", "{sO sN}", "value", value, "struct", list_fields(self));
        suits = difference && (difference == Py_None || REFUSE(what, "%U" UNLESS_MEANT, difference));
        if (suits && layout != Py_None) Py_XSETREF(self->suitable_layout, Py_NewRef(layout));
        Py_XDECREF(difference);
    }
    Py_XDECREF(layout);
    return suits;
}

/* A struct of just 16 bytes of integers is the usual way to move any data quickly, and one of just bytes to store it.
 */
static bool is_only_room(const kernel_parameter *self) {
    const gantry_field_info *lanes = self->fields;
    return self->is_native && self->info.field_count == 1 && element_is_integer(element_of_field(lanes)) &&
           (lanes->size == 1 ? lanes->count > 4 : lanes->size == 4 && lanes->count == 4);
}

/* Bytes may hold anything, and an unsigned integer a whole struct. */
static bool some_field_takes(const kernel_parameter *self, element given, uint32_t struct_size) {
    if (given.size == 1 || (given.code == DLPACK_UINT && given.size == struct_size)) return true;
    if (is_only_room(self) && (self->fields->size == 1 || !element_is_integer(given))) return true;
    for (uint32_t i = 0; i < self->info.field_count; i++) {
        element wanted = element_of_field(&self->fields[i]);
        if (wanted.code == DLPACK_OPAQUE || parameter_takes_loosely(wanted, given)) return true;
    }
    return false;
}

bool parameter_check_fields(kernel_parameter *self, PyObject *value, const array_view *view, const subject *what) {
    if (!self->info.field_count) return true;
    if (view->element.code == DLPACK_OPAQUE) return check_records(self, value, what);
    uint32_t size = self->info.type == GANTRY_TYPE_POINTER ? self->info.element_size : self->info.size;
    return some_field_takes(self, view->element, size) ||
           REFUSE(what, "holds %s, but the kernel's struct has no such field, and starts with %s" UNLESS_MEANT,
                  element_get_name(view->element).text, element_get_name(element_of_field(self->fields)).text);
}

/* As gantry_f32x4 is: it is aligned to its size, and its fields are of one type, and fill it. */
static bool is_vector_of(const kernel_parameter *self, element given) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < self->info.field_count; i++) {
        element lane = element_of_field(&self->fields[i]);
        if (lane.code != given.code || lane.size != given.size) return false;
        bytes += lane.size * self->fields[i].count;
    }
    return bytes == self->element.size && self->info.element_alignment == bytes;
}

/* A library without records holds a struct's fields in its last dimension. Vectors, and a native kernel's structs, may
 * be flat too. */
static bool holds_structs(const kernel_parameter *self, const array_view *view) {
    uint32_t size = self->element.size;
    element given = view->element;
    if (size == 0 || given.size == size) return true;
    if (given.code == DLPACK_OPAQUE) return self->is_native && given.size <= 2; /* a number that has no name here */
    return self->is_native ? size % scalar_of(given).size == 0 : view->row_bytes == size || is_vector_of(self, given);
}

/* ---- Arrays ------------------------------------------------------------------------------------------------------ */

static bool check_alignment(const array_view *view, uint32_t alignment, const subject *what) {
    return alignment == 0 || ((uintptr_t)view->address & (alignment - 1)) == 0 || view->bytes == 0 ||
           REFUSE(what, "is not aligned to its elements' %u bytes", alignment);
}

static bool check_others(kernel_parameter *self, PyObject *value, const array_view *view, const subject *what) {
    element given = view->element;
    if (self->info.element_type == GANTRY_TYPE_STRUCT)
        return (holds_structs(self, view) ||
                REFUSE(what, "is an array of %s, but the kernel takes structs of %u bytes" UNLESS_MEANT,
                       element_get_name(given).text, self->element.size)) &&
               parameter_check_fields(self, value, view, what) &&
               check_alignment(view, self->info.element_alignment, what);
    return self->info.element_type != GANTRY_TYPE_POINTER || given.size == 1 ||
           parameter_takes_loosely((element){DLPACK_UINT, sizeof(void *)}, given) ||
           REFUSE(what, "is an array of %s, but the kernel takes pointers" UNLESS_MEANT, element_get_name(given).text);
}

bool parameter_check_array(kernel_parameter *self, PyObject *value, const array_view *view, const subject *what) {
    element given = view->element, wanted = self->element;
    if (wanted.code == DLPACK_OPAQUE) return check_others(self, value, view, what);
    bool suits = (given.size == wanted.size && (given.code == DLPACK_BOOL ? DLPACK_UINT : given.code) == wanted.code) ||
                 self->info.flags & GANTRY_PARAMETER_TO_BYTES ||
                 (self->is_native && parameter_takes_loosely(wanted, given));
    return (suits || REFUSE(what, "is an array of %s, but the kernel takes %s" UNLESS_MEANT,
                            element_get_name(given).text, element_get_name(wanted).text)) &&
           check_alignment(view, wanted.size, what);
}
