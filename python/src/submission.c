#include "submission.h"

/* CUDA's and HIP's handles for the two kinds of default stream. NULL is the first, too. */
#define LEGACY_STREAM ((void *)1)
#define PER_THREAD_STREAM ((void *)2)

/* A borrowed reference. These queues are never released: that could touch a stream that its owner has destroyed. */
static queue_object *queue_over(device_object *device, void *stream) {
    if (stream == LEGACY_STREAM) stream = NULL;
    if (device->last_queue && device->last_stream == stream) return device->last_queue;
    PyObject *key =
        stream == PER_THREAD_STREAM ? Py_BuildValue("(k)", PyThread_get_thread_ident()) : PyLong_FromVoidPtr(stream);
    PyObject *found = key ? PyDict_GetItemWithError(device->stream_queues, key) : NULL;
    if (!found && !PyErr_Occurred()) {
        PyObject *made = (PyObject *)queue_wrap(device, stream, NULL);
        found = made ? PyDict_SetDefault(device->stream_queues, key, made) : NULL;
        Py_XDECREF(made);
    }
    Py_XDECREF(key);
    if (found && stream != PER_THREAD_STREAM) {
        device->last_queue = (queue_object *)found;
        device->last_stream = stream;
    }
    return (queue_object *)found;
}

static bool take_given(submission *self, device_object *device, PyObject *given) {
    self->is_given = true;
    if (Py_IS_TYPE(given, &queue_type)) {
        self->queue = (queue_object *)Py_NewRef(given);
        return true;
    }
    void *stream;
    if (!queue_read_stream(given, false, &stream)) return false;
    self->queue = (queue_object *)Py_XNewRef(queue_over(device, stream));
    return self->queue != NULL;
}

/* Each caller has its own, so that it waits for no other thread's work and gets no other's failure. */
static bool take_idle(submission *self, device_object *device) {
    Py_ssize_t count = PyList_GET_SIZE(device->idle_queues);
    self->borrowed = true;
    if (count == 0) return (self->queue = queue_create(device)) != NULL;
    self->queue = (queue_object *)Py_NewRef(PyList_GET_ITEM(device->idle_queues, count - 1));
    return PyList_SetSlice(device->idle_queues, count - 1, count, NULL) == 0;
}

static bool add_other(submission *self, queue_object *queue) {
    if (!self->others && !(self->others = PyList_New(0))) return false;
    int listed = PySequence_Contains(self->others, (PyObject *)queue);
    return listed > 0 || (listed == 0 && PyList_Append(self->others, (PyObject *)queue) == 0);
}

static bool is_capturing(const queue_object *queue) {
    uint32_t capturing;
    return gantry_queue_is_capturing(queue->handle, &capturing) == GANTRY_OK && capturing;
}

static bool has_stream(const array_view *view) {
    return view->owner && view->streams && view->place.type != DLPACK_CPU;
}

/* Notes the streams of the arrays whose source is current, or of the rest. */
static bool note_streams(submission *self, device_object *device, bool current) {
    const array_view *previous = NULL;
    for (array_view *view = self->views; view < self->views + self->view_count; view++) {
        if (!has_stream(view) || view->streams->is_current != current) continue;
        if (previous && view->streams->is_shared && view->streams == previous->streams &&
            view->stream_detail == previous->stream_detail) {
            view->on_own_stream = previous->on_own_stream;
            continue;
        }
        void *stream;
        queue_object *queue = view->streams->get(view, &stream) ? queue_over(device, stream) : NULL;
        if (!queue) return false;
        if (!self->queue) self->queue = (queue_object *)Py_NewRef(queue);
        view->on_own_stream = queue == self->queue;
        if (!view->on_own_stream && !add_other(self, queue)) return false;
        previous = view;
    }
    return true;
}

/* An event can't pass into or out of a capture. So the work joins any that its arrays are in, and follows no other
 * stream. CUDA counts the default stream as captured while one that it would wait for is, so that is the last resort.
 */
static void respect_captures(submission *self) {
    bool captured = is_capturing(self->queue);
    void *native = NULL;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(self->others); i++) {
        queue_object *other = (queue_object *)PyList_GET_ITEM(self->others, i);
        if (!is_capturing(other)) continue;
        gantry_queue_get_native(self->queue->handle, &native);
        if (!self->is_given && !(captured && native)) {
            Py_SETREF(self->queue, (queue_object *)Py_NewRef(other));
            for (uint32_t j = 0; j < self->view_count; j++) self->views[j].on_own_stream = false;
        }
        captured = true;
    }
    if (captured) Py_CLEAR(self->others);
}

static bool choose(submission *self, device_object *device, PyObject *given) {
    if (given && !take_given(self, device, given)) return false;
    if (!device_has_streams(device)) {
        self->blocks = !given;
        return given || take_idle(self, device);
    }
    if (!note_streams(self, device, true)) return false;
    self->blocks = !self->queue;
    if (self->blocks && !(self->queue = (queue_object *)Py_XNewRef(queue_over(device, NULL)))) return false;
    if (!note_streams(self, device, false)) return false;
    if (self->others) respect_captures(self);
    /* The sanitizer's findings come only from a wait, and a library's own waits don't ask for them. */
    if (!given && device->info.flags & (GANTRY_DEVICE_CHECK_GUARDS | GANTRY_DEVICE_CHECK_FULL))
        self->blocks |= !is_capturing(self->queue);
    return true;
}

bool submission_open(submission *self, device_object *device, PyObject *given, array_view *views, uint32_t count) {
    *self = (submission){.views = views, .view_count = count};
    if (choose(self, device, given == Py_None ? NULL : given)) return true;
    submission_close(self);
    return false;
}

void submission_close(submission *self) {
    /* With an exception pending, the queue is kept all the same. */
    if (self->borrowed && self->queue) (void)PyList_Append(self->queue->device->idle_queues, (PyObject *)self->queue);
    Py_CLEAR(self->queue);
    Py_CLEAR(self->others);
}

static gantry_status follow(gantry_queue *follower, gantry_queue *leader) {
    gantry_event *event;
    gantry_status status = gantry_queue_record_event(leader, &event);
    if (status == GANTRY_OK) status = gantry_queue_follow_event(follower, event);
    gantry_event_release(event);
    return status;
}

static bool order_others(const submission *self, bool others_first) {
    for (Py_ssize_t i = 0; self->others && i < PyList_GET_SIZE(self->others); i++) {
        gantry_queue *own = self->queue->handle, *other = ((queue_object *)PyList_GET_ITEM(self->others, i))->handle;
        if (!succeeded(WITHOUT_GIL(others_first ? follow(own, other) : follow(other, own)))) return false;
    }
    return true;
}

bool submission_start(submission *self) {
    return order_others(self, true);
}

static bool keep_arrays(submission *self, PyObject *kept) {
    queue_object *queue = self->queue;
    for (const array_view *view = self->views; view < self->views + self->view_count; view++) {
        if (!view->owner || (view->on_own_stream && pytorch_keep(&queue->pytorch, view))) continue;
        if (!keeper_add(&queue->keeper, view->owner, view->bytes)) return false;
    }
    return !kept || keeper_add(&queue->keeper, kept, 0);
}

/* If the wait is interrupted the work goes on, so its arrays must outlive the call. */
static bool wait_or_keep(submission *self, PyObject *kept) {
    if (queue_wait(self->queue)) return true;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (!keep_arrays(self, kept) || !keeper_seal(&self->queue->keeper))
        (void)WITHOUT_GIL(gantry_queue_wait(self->queue->handle));
    PyErr_Restore(type, value, traceback);
    return false;
}

/* Making the libraries follow a queue that the caller chose would keep two such queues from ever overlapping. */
bool submission_finish(submission *self, PyObject *kept) {
    if (self->blocks) return wait_or_keep(self, kept);
    return keep_arrays(self, kept) && (self->is_given || order_others(self, false)) &&
           keeper_settle(&self->queue->keeper);
}
