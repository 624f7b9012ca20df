#include "formats/amd/msgpack.h"

#include "support/test.h"

#define READER(bytes) ((gantry_msgpack){bytes, sizeof(bytes) - 1, false})

TEST(numbers_come_in_every_width) {
    gantry_msgpack reader = READER("\x7f\xcc\x80\xcd\x01\x02\xce\xff\xff\xff\xff\xcf\0\0\0\0\0\0\x01\0\xd1\x7f\xff");
    static const uint32_t numbers[] = {127, 128, 258, UINT32_MAX, 256, 32767};
    for (int i = 0; i < 6; i++) EXPECT_EQUAL(gantry_msgpack_take_number(&reader), numbers[i]);
    EXPECT(!reader.failed && reader.left == 0);
}

TEST(what_is_no_small_number_fails) {
    gantry_msgpack readers[] = {READER("\xff"), READER("\xd0\x80"), READER("\xcf\0\0\0\x01\0\0\0\0"),
                                READER("\xa0"), READER("\xc1"),     READER("\xcd\x01"),
                                READER("")};
    for (int i = 0; i < 7; i++) EXPECT(gantry_msgpack_take_number(&readers[i]) == 0 && readers[i].failed);
}

TEST(skipping_passes_one_whole_value_and_never_the_end) {
    gantry_msgpack whole =
        READER("\x82\xa1k\xdc\0\x05\xc0\xc3\xca\0\0\0\0\xc4\x02..\xd5\x01..\xd9\x01j\xc7\x01\x05.\xa2ok");
    gantry_msgpack reader = whole;
    gantry_msgpack_skip(&reader);
    EXPECT(gantry_msgpack_text_is(gantry_msgpack_take_text(&reader), "ok"));
    for (size_t size = 0; size < whole.left - 3; size++) {
        reader = (gantry_msgpack){whole.next, size, false};
        gantry_msgpack_skip(&reader);
        EXPECT(reader.failed);
    }
}
