/* Allocating and freeing in a queue's order. */
#include "harness/check.h"

enum { WORDS = 1000, BYTES = WORDS * sizeof(uint32_t), SLOW_STEPS = 2000000 };

static uint32_t *allocate(gantry_queue *queue, uint64_t bytes) {
    void *memory;
    EXPECT_OK(gantry_queue_allocate(queue, bytes, &memory));
    return memory;
}

static void fill(gantry_queue *queue, uint32_t *memory, uint32_t value) {
    EXPECT_OK(gantry_queue_fill(queue, memory, &value, sizeof value, BYTES));
}

/* Keeps the queue busy for so long that whatever fails to wait for it runs first. */
static void delay(gantry_queue *queue, gantry_kernel *write_slowly, uint32_t *word) {
    EXPECT_OK(gantry_launch(queue, write_slowly, LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(word, (uint32_t)SLOW_STEPS))));
}

static void expect_words(const uint32_t *memory, uint32_t expected) {
    const uint32_t *words = check_read(memory, BYTES);
    for (size_t i = 0; i < WORDS; i++) EXPECT_EQUAL(words[i], expected);
}

static void live_blocks_are_aligned_and_apart(void) {
    static const size_t sizes[] = {1, 1, 255, 256, 257, 4097, 4097, 70001, (3 << 20) + 1};
    uint32_t *blocks[COUNT_OF(sizes)];
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            blocks[i] = allocate(check_queue(), sizes[i]);
            EXPECT_EQUAL((uintptr_t)blocks[i] % 256, 0);
            EXPECT_OK(gantry_queue_fill(check_queue(), blocks[i], &(uint8_t){(uint8_t)(i + 1)}, 1, sizes[i]));
        }
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            const uint8_t *bytes = check_read(blocks[i], sizes[i]);
            for (size_t at = 0; at < sizes[i]; at++) EXPECT_EQUAL(bytes[at], i + 1);
            EXPECT_OK(gantry_queue_free(check_queue(), blocks[i]));
        }
    }
}

static void a_queue_reuses_its_block_in_order(void) {
    enum { ROUNDS = 50 };
    gantry_kernel *add = check_load_kernel("basics.c", "add");
    uint32_t *results = check_zeros((size_t)ROUNDS * BYTES), *previous = NULL, reuses = 0;
    delay(check_queue(), check_load_kernel("basics.c", "write_slowly"), results);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t *block = allocate(check_queue(), BYTES);
        reuses += block == previous;
        previous = block;
        fill(check_queue(), block, round);
        RUN(add, GANTRY_RANGE(WORDS), GANTRY_ARGS(block, 100u));
        EXPECT_OK(gantry_queue_copy(check_queue(), results + (size_t)round * WORDS, block, BYTES));
        EXPECT_OK(gantry_queue_free(check_queue(), block));
    }
    EXPECT(reuses > ROUNDS / 2); /* a driver's pool may move as other frees complete */
    for (uint32_t round = 0; round < ROUNDS; round++) expect_words(results + (size_t)round * WORDS, round + 100);
}

/* With few blocks the other queue can have new ones; with many it may have to wait for these. */
static void another_queue_leaves_busy_blocks_alone(void) {
    enum { MOST = 40 };
    gantry_kernel *write_slowly = check_load_kernel("basics.c", "write_slowly");
    gantry_queue *queue = check_queue(), *other = check_new_queue(check_device());
    for (size_t count = 1; count <= MOST; count += MOST - 1) {
        check_case("%zu blocks", count);
        uint32_t *results = check_zeros(count * BYTES), *blocks[MOST];
        for (size_t i = 0; i < count; i++) fill(queue, blocks[i] = allocate(queue, BYTES), 7);
        EXPECT_OK(gantry_queue_wait(queue));
        delay(queue, write_slowly, results);
        for (size_t i = 0; i < count; i++) {
            EXPECT_OK(gantry_queue_copy(queue, results + i * WORDS, blocks[i], BYTES));
            EXPECT_OK(gantry_queue_free(queue, blocks[i]));
        }
        for (size_t i = 0; i < count; i++) fill(other, blocks[i] = allocate(other, BYTES), 9);
        for (size_t i = 0; i < count; i++) EXPECT_OK(gantry_queue_free(other, blocks[i]));
        for (size_t i = 0; i < count; i++) expect_words(results + i * WORDS, 7);
        EXPECT_OK(gantry_memory_trim(check_device()));
    }
}

static void one_queue_allocates_and_another_frees(void) {
    enum { ROUNDS = 100 };
    gantry_queue *producer = check_new_queue(check_device()), *consumer = check_queue();
    uint32_t *results = check_zeros((size_t)ROUNDS * BYTES);
    delay(consumer, check_load_kernel("basics.c", "write_slowly"), results);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t *block = allocate(producer, BYTES);
        fill(producer, block, round);
        gantry_event *filled = check_event(producer);
        EXPECT_OK(gantry_queue_follow_event(consumer, filled));
        check_release(filled);
        EXPECT_OK(gantry_queue_copy(consumer, results + (size_t)round * WORDS, block, BYTES));
        EXPECT_OK(gantry_queue_free(consumer, block));
    }
    for (uint32_t round = 0; round < ROUNDS; round++) expect_words(results + (size_t)round * WORDS, round);
}

static void blocks_outlive_their_queue_and_a_trim(void) {
    gantry_queue *brief = check_new_queue(check_device());
    uint32_t *kept = allocate(brief, BYTES), *freed = allocate(brief, BYTES);
    fill(brief, kept, 5);
    EXPECT_OK(gantry_queue_wait(brief));
    fill(brief, freed, 6);
    EXPECT_OK(gantry_queue_free(brief, freed));
    check_release(brief);

    uint32_t *later = allocate(check_queue(), BYTES);
    fill(check_queue(), later, 8);
    EXPECT_OK(gantry_memory_trim(check_device()));
    expect_words(kept, 5);
    expect_words(later, 8);
    EXPECT_OK(gantry_queue_free(check_queue(), kept));
    EXPECT_OK(gantry_memory_free(check_device(), later));
}

static void empty_and_refused_allocations(void) {
    void *memory = &memory;
    EXPECT_OK(gantry_queue_allocate(check_queue(), 0, &memory));
    EXPECT(memory == NULL);
    EXPECT_OK(gantry_queue_free(check_queue(), NULL));
    EXPECT_OK(gantry_memory_trim(check_second_handle()));

    memory = &memory;
    EXPECT_ERROR(gantry_queue_allocate(check_queue(), UINT64_MAX, &memory), "out_of_memory");
    EXPECT_MENTION_OF(check_device_info()->memory_bytes);
    EXPECT(memory == NULL);
    EXPECT_ERROR(gantry_queue_allocate(check_queue(), 8, NULL), "invalid_argument");
    EXPECT_ERROR(gantry_queue_allocate(NULL, 8, &memory), "invalid_argument");
    EXPECT_ERROR(gantry_memory_trim(NULL), "invalid_argument");
}

static void refused_frees(void) {
    gantry_queue *queue = check_queue();
    uint32_t *plain = check_zeros(BYTES), *block = allocate(queue, BYTES);
    fill(queue, block, 3);
    EXPECT_ERROR(gantry_queue_free(queue, plain), "invalid_argument");
    EXPECT_MENTION("gantry_memory_free");
    EXPECT_ERROR(gantry_queue_free(queue, block + 10), "invalid_argument");
    EXPECT_MENTION("40 bytes into");
    EXPECT_ERROR(gantry_queue_free(queue, check_host_memory(8)), "invalid_argument");
    EXPECT_ERROR(gantry_queue_free(check_new_queue(check_second_handle()), block), "invalid_argument");
    EXPECT_MENTION("this handle");
    expect_words(plain, 0);
    expect_words(block, 3);

    EXPECT_OK(gantry_queue_free(queue, block));
    const char *reason = check_is_sanitized() ? "double_free" : "invalid_argument";
    EXPECT_ERROR(gantry_queue_free(queue, block), reason);
    EXPECT_MENTION("freed already");
    EXPECT_ERROR(gantry_memory_free(check_device(), block), reason);
}

const check_entry conformance_pool_checks[] = {
    CHECK(pool, live_blocks_are_aligned_and_apart),
    CHECK(pool, a_queue_reuses_its_block_in_order),
    CHECK(pool, another_queue_leaves_busy_blocks_alone),
    CHECK(pool, one_queue_allocates_and_another_frees),
    CHECK(pool, blocks_outlive_their_queue_and_a_trim),
    CHECK(pool, empty_and_refused_allocations),
    CHECK(pool, refused_frees),
    {0},
};
