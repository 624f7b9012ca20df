#include "base/environment.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/heap.h"

/* setenv may free the list that a reader is walking. So a longer list takes its place, and none is ever freed. */
typedef struct environment {
    struct environment *earlier;
    char *entries[]; /* and then the new entry's text */
} environment;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static environment *latest;

static gantry_status add(const char *name, const char *value) {
    size_t count = 0, text_bytes = strlen(name) + strlen(value) + sizeof "=";
    while (environ && environ[count]) count++;
    environment *made = gantry_heap_allocate(1, sizeof *made + (count + 2) * sizeof(char *) + text_bytes);
    if (!made) return GANTRY_FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) made->entries[i] = environ[i];
    made->entries[count] = (char *)&made->entries[count + 2];
    snprintf(made->entries[count], text_bytes, "%s=%s", name, value);
    made->earlier = latest;
    latest = made;
    __atomic_store_n(&environ, &made->entries[0], __ATOMIC_RELEASE);
    return GANTRY_OK;
}

gantry_status gantry_environment_add(const char *name, const char *value) {
    pthread_mutex_lock(&lock);
    gantry_status status = getenv(name) ? GANTRY_OK : add(name, value);
    pthread_mutex_unlock(&lock);
    return status;
}
