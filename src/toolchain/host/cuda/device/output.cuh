/* The link puts this in place of printf. A bad pointer must fault before the stream is locked, as the fault would leave
 * it so. */
extern "C" __attribute__((no_sanitize("thread"))) int __wrap_printf(const char *format, ...) {
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    int (*volatile measure)(char *, size_t, const char *, __builtin_va_list) = vsnprintf;
    measure(nullptr, 0, format, arguments);
    __builtin_va_end(arguments);
    __builtin_va_start(arguments, format);
    int length = vprintf(format, arguments);
    __builtin_va_end(arguments);
    return length;
}
