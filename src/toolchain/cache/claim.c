/* A claim is a lock on an empty file in the cache's folder. The system drops the lock when its holder dies, and a
 * holder that ends it deletes the file, so those who wait can tell the two apart. They don't queue up behind a compile
 * that has ended with no entry: each would fail in turn. */
#include "toolchain/cache/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "toolchain/cache/disk.h"

enum { MILLISECOND = 1000000, POLL_MS = 5 };

/* Nodes that share the folder don't wait for each other: a network's locks outlive a dead node, and its files are slow
 * to show. */
static void name_claim(const gantry_digest *key, gantry_claim *claim) {
    struct utsname host = {0};
    uname(&host);
    gantry_hash hash;
    gantry_hash_begin(&hash);
    gantry_hash_add_field(&hash, key, sizeof *key);
    gantry_hash_add_text(&hash, host.nodename);
    gantry_digest digest = gantry_hash_finish(&hash);
    gantry_digest_format(&digest, claim->name);
    memcpy(claim->name + GANTRY_DIGEST_TEXT_BYTES - 1, GANTRY_CLAIM_SUFFIX, sizeof GANTRY_CLAIM_SUFFIX);
}

static bool is_in_folder(const gantry_claim *claim) {
    struct stat opened, named;
    return fstat(claim->file, &opened) == 0 && fstatat(claim->folder, claim->name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           opened.st_ino == named.st_ino;
}

/* Returns whether the file is now ours to delete, as it also is on a file system that has no locks. It polls, because
 * only a signal could end a blocking flock. */
static bool await_lock(const gantry_claim *claim, uint32_t patience_ms) {
    uint64_t deadline = gantry_clock_now() + (uint64_t)patience_ms * MILLISECOND;
    while (flock(claim->file, LOCK_EX | LOCK_NB) != 0 && (errno == EWOULDBLOCK || errno == EINTR)) {
        if (!is_in_folder(claim) || gantry_clock_now() >= deadline) return false;
        nanosleep(&(struct timespec){.tv_nsec = (long)POLL_MS * MILLISECOND}, NULL);
    }
    return is_in_folder(claim);
}

void gantry_claim_begin(const gantry_digest *key, uint32_t patience_ms, gantry_claim *claim) {
    *claim = (gantry_claim){.folder = gantry_private_folder_open(&gantry_cache_place, true), .file = -1};
    if (claim->folder < 0) return;
    name_claim(key, claim);
    claim->file = openat(claim->folder, claim->name, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (claim->file < 0 || await_lock(claim, patience_ms)) return;
    close(claim->file);
    claim->file = -1;
}

/* A child that was forked meanwhile still shares the lock, but nobody waits on a deleted file. */
void gantry_claim_end(gantry_claim *claim) {
    if (claim->file >= 0) {
        unlinkat(claim->folder, claim->name, 0);
        close(claim->file);
    }
    if (claim->folder >= 0) close(claim->folder);
}
