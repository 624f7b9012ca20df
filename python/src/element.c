#include "element.h"

#include <math.h>

_Static_assert(PY_LITTLE_ENDIAN, "a packed value's first bytes are its low ones");

static const struct {
    const char *format;
    element type;
} formats[] = {{"b", {DLPACK_INT, 1}},      {"h", {DLPACK_INT, 2}},
               {"i", {DLPACK_INT, 4}},      {"l", {DLPACK_INT, sizeof(long)}},
               {"q", {DLPACK_INT, 8}},      {"n", {DLPACK_INT, sizeof(size_t)}},
               {"B", {DLPACK_UINT, 1}},     {"H", {DLPACK_UINT, 2}},
               {"I", {DLPACK_UINT, 4}},     {"L", {DLPACK_UINT, sizeof(long)}},
               {"Q", {DLPACK_UINT, 8}},     {"N", {DLPACK_UINT, sizeof(size_t)}},
               {"e", {DLPACK_FLOAT, 2}},    {"f", {DLPACK_FLOAT, 4}},
               {"d", {DLPACK_FLOAT, 8}},    {"?", {DLPACK_BOOL, 1}},
               {"Zf", {DLPACK_COMPLEX, 8}}, {"Zd", {DLPACK_COMPLEX, 16}},
               {"c", {DLPACK_INT, 1}}};

element_name element_get_name(element type) {
    static const char *const stems[] = {[DLPACK_INT] = "int",
                                        [DLPACK_UINT] = "uint",
                                        [DLPACK_FLOAT] = "float",
                                        [DLPACK_BFLOAT] = "bfloat",
                                        [DLPACK_COMPLEX] = "complex"};
    element_name name = {"bool"};
    if (type.code < COUNT_OF(stems) && stems[type.code])
        snprintf(name.text, sizeof name.text, "%s%u", stems[type.code], type.size * 8);
    else if (type.code != DLPACK_BOOL)
        snprintf(name.text, sizeof name.text, "%u-byte items", type.size);
    return name;
}

bool element_of_name(const char *name, element *type) {
    for (size_t i = 0; name && i <= COUNT_OF(formats); i++) {
        *type = i < COUNT_OF(formats) ? formats[i].type : (element){DLPACK_BFLOAT, 2};
        if (strcmp(name, element_get_name(*type).text) == 0) return true;
    }
    return false;
}

element element_of_kind(Py_UCS4 kind, uint32_t size) {
    switch (kind) {
    case 'i': return (element){DLPACK_INT, size};
    case 'u': return (element){DLPACK_UINT, size};
    case 'f': return (element){DLPACK_FLOAT, size};
    case 'E': return (element){DLPACK_BFLOAT, size};
    case 'c': return (element){DLPACK_COMPLEX, size};
    case 'b': return (element){DLPACK_BOOL, size};
    default: return (element){DLPACK_OPAQUE, size};
    }
}

/* ctypes calls a union or a packed struct one byte, of whatever size. */
element element_of_format(const char *format, uint32_t size) {
    if (strcmp(format, "B") == 0 && size != 1) return (element){DLPACK_OPAQUE, size};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(format, formats[i].format) == 0) return (element){formats[i].type.code, size};
    return (element){DLPACK_OPAQUE, size};
}

const char *element_get_format(element type) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].type.code == type.code && formats[i].type.size == type.size) return formats[i].format;
    return NULL;
}

static bool refuse_type(element type, PyObject *number, const subject *what) {
    if (PyErr_ExceptionMatches(PyExc_TypeError)) PyErr_Clear();
    return REFUSE(what, "must be a number that converts to %s, not %s", element_get_name(type).text,
                  Py_TYPE(number)->tp_name);
}

static bool refuse_value(element type, PyObject *number, const subject *what) {
    PyErr_Clear();
    return REFUSE(what, "is %R, which doesn't fit %s", number, element_get_name(type).text);
}

/* NumPy's bool has no __index__. */
static PyObject *as_integer(PyObject *number) {
    if (PyLong_Check(number) || strncmp(Py_TYPE(number)->tp_name, "numpy.bool", strlen("numpy.bool")) != 0)
        return PyNumber_Index(number);
    return PyNumber_Long(number);
}

static bool pack_integer(element type, bool either_sign, PyObject *number, const subject *what, uint64_t *packed) {
    PyObject *integer = as_integer(number);
    if (!integer) return refuse_type(type, number, what);
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(integer, &overflow);
    *packed = overflow > 0 ? PyLong_AsUnsignedLongLong(integer) : (uint64_t)value;
    Py_DECREF(integer);

    uint64_t all_ones = type.code == DLPACK_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type.size);
    bool fits;
    if (overflow < 0 || (overflow && PyErr_Occurred()))
        fits = false;
    else if (!overflow && value < 0)
        fits = (either_sign || type.code == DLPACK_INT) && ~*packed <= all_ones / 2;
    else
        fits = *packed <= (either_sign || type.code != DLPACK_INT ? all_ones : all_ones / 2);
    return fits || refuse_value(type, number, what);
}

/* False on overflow. */
static bool round_to_half(element type, double value, uint64_t *packed) {
    bool is_bfloat = type.code == DLPACK_BFLOAT;
    uint16_t bits = is_bfloat ? gantry_bf16_from_double(value) : gantry_f16_from_double(value);
    *packed = bits;
    return isinf(value) || !isinf(is_bfloat ? gantry_bf16_to_double(bits) : gantry_f16_to_double(bits));
}

static bool pack_float(element type, PyObject *number, const subject *what, uint64_t *packed) {
    double value = PyFloat_AsDouble(number);
    if (value == -1 && PyErr_Occurred())
        return PyErr_ExceptionMatches(PyExc_OverflowError) ? refuse_value(type, number, what)
                                                           : refuse_type(type, number, what);
    if (type.size == 2) return round_to_half(type, value, packed) || refuse_value(type, number, what);
    float single = (float)value;
    if (type.size == sizeof single && isinf(single) && !isinf(value)) return refuse_value(type, number, what);
    memcpy(packed, type.size == sizeof single ? (void *)&single : (void *)&value, type.size);
    return true;
}

bool element_pack(element type, bool either_sign, PyObject *number, const subject *what, uint64_t *packed) {
    bool is_word = type.size == 1 || type.size == 2 || type.size == 4 || type.size == 8;
    if ((is_word && type.code == DLPACK_FLOAT && type.size > 1) || (type.code == DLPACK_BFLOAT && type.size == 2))
        return pack_float(type, number, what, packed);
    if (is_word && element_is_integer(type)) return pack_integer(type, either_sign, number, what, packed);
    return REFUSE(what, "is a number, which Gantry can't convert to %s; give its %u bytes", element_get_name(type).text,
                  type.size);
}
