/* The compiler's options for a program that shows every access. They follow the usual ones, and override them. Each
 * list ends with NULL. */
#ifndef GANTRY_TOOLCHAIN_HOST_CHECK_OPTIONS_H
#define GANTRY_TOOLCHAIN_HOST_CHECK_OPTIONS_H

/* The first is for either compiler. */
extern const char *const gantry_cpu_check_options[], *const gantry_cpu_check_gcc_options[],
                                                         *const gantry_cpu_check_clang_options[];

/* The path of a file with the callbacks' text follows these. */
extern const char *const gantry_cpu_check_link_options[];
extern const char gantry_embedded_cpu_callbacks[];

#endif
