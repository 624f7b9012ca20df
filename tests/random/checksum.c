/* Makes a kernel of csmith's program.c, whose text and headers stay as they are. With no __GANTRY__, it is instead a
 * program for the host that prints the checksum. */
#include <stdio.h>

/* Each of a kernel's entry points would have a copy to compile. */
__attribute__((noinline)) int run_program(void);

#define printf(...) ((void)0)
#define main run_program
#include "program.c"
#undef main
#undef printf

#ifdef __GANTRY__
#include <gantry/kernel.h>

GANTRY_KERNEL void checksum(gantry_item item, uint32_t *sum) {
    run_program();
    *sum = crc32_context;
}
#else
#include <sys/time.h>

/* Some of csmith's programs never end, and others would take one item of a GPU too long. */
int main(void) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    run_program();
    printf("%x\n", crc32_context);
    return 0;
}
#endif
