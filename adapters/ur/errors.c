/* SYCL takes an exception's code from the result, but reads an adapter's message only for the one result that always
 * becomes errc::runtime. With any other, the message goes to the log: standard error, unless a client takes it. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "adapter.h"

static _Thread_local char message[1024];
static _Thread_local int32_t vendor_code;

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static struct logger {
    ur_logger_callback_t callback;
    void *data;
    ur_logger_level_t level;
} logger;

/* SYCL takes the log, and prints only its warnings. */
static void log_message(void) {
    pthread_mutex_lock(&log_lock);
    struct logger current = logger;
    pthread_mutex_unlock(&log_lock);
    if (!current.callback)
        fprintf(stderr, "gantry: %s\n", message);
    else if (current.level <= UR_LOGGER_LEVEL_WARN)
        current.callback(UR_LOGGER_LEVEL_WARN, message, current.data);
}

ur_result_t fail(ur_result_t result, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    vendor_code = 0;
    if (result != UR_RESULT_ERROR_ADAPTER_SPECIFIC) log_message();
    return result;
}

ur_result_t fail_with_gantrys_error(ur_result_t result) {
    const gantry_error *error = gantry_last_error();
    fail(result, "%s: %s", error->reason, error->message);
    vendor_code = error->vendor_code;
    return result;
}

ur_result_t translate_gantrys_error(void) {
    static const struct {
        const char *reason;
        ur_result_t result;
    } results[] = {
        /* errc::memory_allocation */
        {"missing_scratch", UR_RESULT_ERROR_MEM_OBJECT_ALLOCATION_FAILURE},
        {"scratch_too_large", UR_RESULT_ERROR_MEM_OBJECT_ALLOCATION_FAILURE},
        {"out_of_memory", UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY},
        /* errc::nd_range */
        {"group_too_large", UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE},
        {"group_size_mismatch", UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE},
        {"range_not_divisible", UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE},
        {"range_too_large", UR_RESULT_ERROR_INVALID_VALUE},
        {"too_many_groups", UR_RESULT_ERROR_INVALID_VALUE},
        {"too_many_cooperative_groups", UR_RESULT_ERROR_INVALID_VALUE},
        {"cluster_too_large", UR_RESULT_ERROR_INVALID_VALUE},
        {"cluster_mismatch", UR_RESULT_ERROR_INVALID_VALUE},

        {"kernel_not_found", UR_RESULT_ERROR_INVALID_KERNEL_NAME},
    };
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (strcmp(results[i].reason, gantry_last_error()->reason) == 0)
            return fail_with_gantrys_error(results[i].result);
    return fail_with_gantrys_error(UR_RESULT_ERROR_ADAPTER_SPECIFIC);
}

ur_result_t urAdapterGetLastError(ur_adapter_handle_t adapter, const char **text, int32_t *code) {
    *text = message;
    *code = vendor_code;
    return UR_RESULT_SUCCESS;
}

ur_result_t urAdapterSetLoggerCallback(ur_adapter_handle_t adapter, ur_logger_callback_t callback, void *data,
                                       ur_logger_level_t level) {
    pthread_mutex_lock(&log_lock);
    logger = (struct logger){callback, data, level};
    pthread_mutex_unlock(&log_lock);
    return UR_RESULT_SUCCESS;
}

ur_result_t urAdapterSetLoggerCallbackLevel(ur_adapter_handle_t adapter, ur_logger_level_t level) {
    pthread_mutex_lock(&log_lock);
    logger.level = level;
    pthread_mutex_unlock(&log_lock);
    return UR_RESULT_SUCCESS;
}
