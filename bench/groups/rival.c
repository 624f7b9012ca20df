#include "groups/rival.h"

#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cpu/opencl.h"
#include "support/check.h"
#include "support/report.h"
#include "support/settings.h"

double rival_sample(const rival *self, size_t problem) {
    double milliseconds;
    if (send(self->socket, &problem, sizeof problem, MSG_NOSIGNAL) != sizeof problem ||
        recv(self->socket, &milliseconds, sizeof milliseconds, MSG_WAITALL) != sizeof milliseconds)
        FAIL("the process of %s has ended", self->driver.name);
    return milliseconds;
}

void rival_stop(const rival *self) {
    int status;
    close(self->socket);
    if (waitpid(self->process, &status, 0) < 0 || status != 0) FAIL("the process of an OpenCL driver failed");
}

#ifdef BENCH_RIVAL
static const struct place {
    char *platform;
    char *vendors; /* the folder of the driver's .icd file, or empty for the loader's default */
} places[] = {
    {POCL_PLATFORM, ""},
#ifdef BENCH_POCL_7_VENDORS
    {POCL_PLATFORM, BENCH_POCL_7_VENDORS},
#endif
    {INTEL_PLATFORM, ""},
#ifdef BENCH_INTEL_VENDORS
    {INTEL_PLATFORM, BENCH_INTEL_VENDORS},
#endif
};

/* Gives false if the driver is absent. The process must be stopped either way. */
static bool start(const struct place *place, uint32_t threads, rival *self) {
    int ends[2];
    CHECK_ZERO(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
    *self = (rival){.is_pocl = strcmp(place->platform, POCL_PLATFORM) == 0, .socket = ends[0]};
    char *words[] = {
        BENCH_RIVAL, place->platform, place->vendors, (char *)label("%u", threads), settings.quick ? "quick" : "full",
        NULL};
    posix_spawn_file_actions_t actions;
    CHECK_ZERO(posix_spawn_file_actions_init(&actions));
    CHECK_ZERO(posix_spawn_file_actions_adddup2(&actions, ends[1], RIVAL_SOCKET));
    CHECK_ZERO(posix_spawn(&self->process, BENCH_RIVAL, &actions, NULL, words, environ));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return recv(self->socket, &self->driver, sizeof self->driver, MSG_WAITALL) == sizeof self->driver;
}

size_t rivals_start(uint32_t threads, rival rivals[MAX_RIVALS]) {
    size_t count = 0;
    for (size_t i = 0; i < (settings.quick ? 1 : COUNT_OF(places)); i++) {
        rival *next = &rivals[count];
        bool wanted = start(&places[i], threads, next);
        for (size_t j = 0; j < count; j++) wanted &= strcmp(rivals[j].driver.name, next->driver.name) != 0;
        if (wanted && next->driver.threads != threads) {
            report_skip("%s has %u threads, not %u", next->driver.name, next->driver.threads, threads);
            wanted = false;
        }
        if (wanted)
            count++;
        else
            rival_stop(next);
    }
    if (count == 0 || !rivals[0].is_pocl) report_skip("PoCL is not installed");
    return count;
}
#else
size_t rivals_start(uint32_t threads, rival rivals[MAX_RIVALS]) {
    (void)threads, (void)rivals;
    report_skip("built without OpenCL");
    return 0;
}
#endif
