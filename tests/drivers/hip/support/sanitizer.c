/* The real compiler's own leaks, which are none of Gantry's allocations: it never calls back. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libamd_comgr\nleak:libLLVM\nleak:libclang-cpp\nleak:libhiprtc\nleak:libamdhip64.so.5.\n";
}
