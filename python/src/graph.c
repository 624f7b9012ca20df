#include "graph.h"

#include "launch.h"
#include "transfer.h"

typedef struct graph_object {
    PyObject_HEAD
    gantry_graph *handle;
    device_object *device; /* the queue keeps it alive */
    queue_object *queue;   /* that it was made for */
    PyObject *launches;    /* a dictionary from each node to its kernel and its number of arguments */
    /* A dictionary of the arrays' owners. A queue keeps it for a replay, so it is copied before it changes. */
    PyObject *owners;
    /* An array from each library that has a current stream, to ask for that at each replay. */
    array_view leaders[4];
    uint32_t leader_count;
} graph_object;

PyObject *graph_create(device_object *device, PyObject *args, PyObject *keywords) {
    PyObject *queue = NULL;
    submission work;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:create_graph", (char *[]){"queue", NULL}, &queue) ||
        !submission_open(&work, device, queue, NULL, 0))
        return NULL;
    bool matches = work.queue->device == device ||
                   REFUSE_DEVICE(&(subject){.name = "the queue"}, "belongs to %R, not %R", work.queue->device, device);
    graph_object *self = matches ? (graph_object *)graph_type.tp_alloc(&graph_type, 0) : NULL;
    if (self) {
        self->queue = (queue_object *)Py_NewRef(work.queue);
        self->device = device;
        if (!(self->launches = PyDict_New()) || !(self->owners = PyDict_New()) ||
            !succeeded(gantry_graph_create(work.queue->handle, &self->handle)))
            Py_CLEAR(self);
    }
    submission_close(&work);
    return (PyObject *)self;
}

static void graph_dealloc(graph_object *self) {
    RELEASE_WITHOUT_GIL(gantry_graph_release(self->handle));
    for (uint32_t i = 0; i < self->leader_count; i++) view_close(&self->leaders[i]);
    Py_XDECREF(self->launches);
    Py_XDECREF(self->owners);
    Py_DECREF(self->queue);
    Py_TYPE(self)->tp_free(self);
}

static void note_leader(graph_object *self, const array_view *view) {
    if (!view->streams || !view->streams->is_shared || view->place.type == DLPACK_CPU) return;
    for (uint32_t i = 0; i < self->leader_count; i++)
        if (self->leaders[i].streams == view->streams && self->leaders[i].stream_detail == view->stream_detail) return;
    if (self->leader_count == COUNT_OF(self->leaders)) return;
    Py_INCREF(view->owner);
    self->leaders[self->leader_count++] = *view;
}

/* Takes the reference to `key`. */
static bool hold(graph_object *self, PyObject *key, const array_view *view) {
    PyObject *owners = !key ? NULL : Py_REFCNT(self->owners) > 1 ? PyDict_Copy(self->owners) : Py_NewRef(self->owners);
    if (owners) Py_SETREF(self->owners, owners);
    bool held = owners && PyDict_SetItem(owners, key, view->owner ? view->owner : Py_None) == 0;
    if (held && view->owner) note_leader(self, view);
    Py_XDECREF(key);
    return held;
}

static bool hold_argument(graph_object *self, uint32_t node, uint32_t index, const array_view *view) {
    return hold(self, Py_BuildValue("(II)", node, index), view);
}

static PyObject *add_call(graph_object *self, const kernel_call *call) {
    uint32_t node, count = call->launch.arg_count;
    if (call->queue) {
        PyErr_SetString(PyExc_TypeError, "a graph's launch takes no queue; give it to replay()");
        return NULL;
    }
    if (!launch_check_extent(call) ||
        !succeeded(WITHOUT_GIL(gantry_graph_add_launch(self->handle, call->kernel->handle, &call->launch, &node))))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (call->views[i].owner && !hold_argument(self, node, i, &call->views[i])) return NULL;
    PyObject *number = PyLong_FromUnsignedLong(node), *entry = Py_BuildValue("(OI)", call->kernel, count);
    if (!number || !entry || PyDict_SetItem(self->launches, number, entry) != 0) Py_CLEAR(number);
    Py_XDECREF(entry);
    return number;
}

static PyObject *graph_add_launch(graph_object *self, PyObject *const *values, Py_ssize_t count, PyObject *names) {
    if (count == 0 || !Py_IS_TYPE(values[0], &kernel_type)) {
        PyErr_SetString(PyExc_TypeError, "add_launch() takes a gantry.Kernel, and then its arguments");
        return NULL;
    }
    kernel_call call;
    if (!call_open(&call, (kernel_object *)values[0], values + 1, count - 1, names,
                   (call_options){.device = self->device}))
        return NULL;
    PyObject *node = add_call(self, &call);
    call_close(&call);
    return node;
}

static PyObject *add_transfer(graph_object *self, transfer_opener *open, PyObject *args) {
    transfer job;
    if (!open(&job, self->device, args)) return NULL;
    const array_view *to = &job.views[0], *from = &job.views[1];
    bool added = succeeded(WITHOUT_GIL(
        from->owner ? gantry_graph_add_copy(self->handle, to->address, from->address, to->bytes)
                    : gantry_graph_add_fill(self->handle, to->address, job.pattern, job.pattern_bytes, to->bytes)));
    for (size_t i = 0; added && i < COUNT_OF(job.views); i++)
        added = hold(self, PyLong_FromSsize_t(PyDict_GET_SIZE(self->owners)), &job.views[i]);
    transfer_close(&job);
    return added ? Py_NewRef(Py_None) : NULL;
}

static PyObject *graph_add_copy(graph_object *self, PyObject *args) {
    return add_transfer(self, transfer_open_copy, args);
}

static PyObject *graph_add_fill(graph_object *self, PyObject *args) {
    return add_transfer(self, transfer_open_fill, args);
}

/* By its number or its name. */
static bool find_argument(const kernel_object *kernel, uint32_t count, PyObject *which, uint32_t *index) {
    bool is_name = PyUnicode_Check(which);
    Py_ssize_t number = is_name ? -1 : PyNumber_AsSsize_t(which, NULL);
    for (*index = 0; *index < count; ++*index)
        if (is_name ? PyUnicode_CompareWithASCIIString(which, kernel_get_parameter(kernel, count, *index)->name) == 0
                    : *index == number)
            return true;
    PyErr_Clear();
    return REFUSE(&(subject){.name = "kernel"}, "'%s' has no argument %R", kernel->info.name, which);
}

static bool set_argument(graph_object *self, uint32_t node, const kernel_object *kernel, uint32_t count, uint32_t index,
                         PyObject *value) {
    const gantry_parameter_info *parameter = kernel_get_parameter(kernel, count, index);
    subject what = {parameter->name, kernel->info.name, index};
    gantry_arg arg;
    uint64_t word;
    array_view view;
    bool set = argument_convert(kernel, parameter, value, &what, &arg, &word, &view) &&
               (!argument_is_array(&arg, &view) || argument_check_place(&view, self->device, &what, NULL)) &&
               succeeded(WITHOUT_GIL(gantry_graph_set_arg(self->handle, node, index, &arg))) &&
               (!view.owner || hold_argument(self, node, index, &view));
    view_close(&view);
    return set;
}

static PyObject *graph_set_argument(graph_object *self, PyObject *args) {
    PyObject *node, *which, *value;
    if (!PyArg_ParseTuple(args, "O!OO:set_argument", &PyLong_Type, &node, &which, &value)) return NULL;
    PyObject *entry = PyDict_GetItemWithError(self->launches, node);
    kernel_object *kernel;
    uint32_t count, index;
    bool set = (entry || MISUSE(&(subject){.name = "the graph"}, "has no launch %R", node)) &&
               PyArg_ParseTuple(entry, "OI", &kernel, &count) && find_argument(kernel, count, which, &index) &&
               set_argument(self, (uint32_t)PyLong_AsUnsignedLong(node), kernel, count, index, value);
    return set ? Py_NewRef(Py_None) : NULL;
}

static void keep_kernels_loaded(graph_object *self) {
    PyObject *entry;
    for (Py_ssize_t place = 0; PyDict_Next(self->launches, &place, NULL, &entry);)
        kernel_keep_loaded((kernel_object *)PyTuple_GET_ITEM(entry, 0));
}

static PyObject *graph_replay(graph_object *self, PyObject *args, PyObject *keywords) {
    PyObject *queue = NULL;
    array_view leaders[COUNT_OF(self->leaders)];
    memcpy(leaders, self->leaders, sizeof leaders);
    submission work;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:replay", (char *[]){"queue", NULL}, &queue) ||
        !submission_open(&work, self->device, queue, leaders, self->leader_count))
        return NULL;
    if (work.queue->is_foreign && !work.blocks) keep_kernels_loaded(self);
    PyObject *owners = Py_NewRef(self->owners);
    bool queued = submission_start(&work) &&
                  succeeded(WITHOUT_GIL(gantry_graph_replay(work.queue->handle, self->handle))) &&
                  submission_finish(&work, owners);
    Py_DECREF(owners);
    submission_close(&work);
    return queued ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef methods[] = {
    METHOD("add_launch", graph_add_launch, FAST_KEYWORDS,
           "add_launch($self, kernel, /, *arguments, **launch)\n--\n\nAdds a launch, and gives its node's number."),
    METHOD("add_copy", graph_add_copy, METH_VARARGS, "add_copy($self, destination, source, /)\n--\n\nAdds a copy."),
    METHOD("add_fill", graph_add_fill, METH_VARARGS, "add_fill($self, destination, value, /)\n--\n\nAdds a fill."),
    METHOD("set_argument", graph_set_argument, METH_VARARGS,
           "set_argument($self, node, argument, value, /)\n--\n\n"
           "Changes a launch's argument, by number or by name, for later replays."),
    METHOD("replay", graph_replay, METH_VARARGS | METH_KEYWORDS,
           "replay($self, /, queue=None)\n--\n\nQueues all of the graph, where a launch with its arrays would go."),
    {0}};

PyTypeObject graph_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "gantry.Graph",
    .tp_doc = "Launches, copies and fills that are checked and planned once. It keeps their arrays alive.",
    .tp_basicsize = sizeof(graph_object),
    .tp_dealloc = (destructor)graph_dealloc,
    .tp_methods = methods,
};
