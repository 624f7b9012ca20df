/* C's declarations and initializers. */
typedef enum __attribute__((packed)) colour { RED = -1, GREEN = 'g', BLUE = sizeof(long[2]) } colour;
typedef float wide __attribute__((aligned(16)));

#pragma pack(push, 2)
struct node {
    volatile int low : 3, : 0;
    unsigned long high : 41;
    union {
        struct {
            char a, b[3];
        };
        int narrow : 5;
        double real;
    };
    struct node *next;
};
#pragma pack(pop)

_Static_assert(offsetof(struct node, b[1]) > _Alignof(wide) / 4, "layout");
extern struct node ring[2];
struct node ring[2] = {[1].b = "ab", [0] = {1, 2, {.narrow = 3}, 0}};
GANTRY_CONSTANT double table[][2] = {0x1p-3, 1e3f, {INFINITY}, -M_PI};
const char *names[] = {"a\x41\n"
                       u8"\u00e9",
                       &"tail" [1], (char[]) { L'x', 0 }};

GANTRY_KERNEL void declare(gantry_item item, colour shade, long (*out)[4]) {
    static const short steps[] = {1, 2, 3};
    _Alignas(8) struct node own = {.low = shade, .high = item.id[0]}, *at = &(struct node){.next = &own};
    __typeof__(own.real) sum = table[shade][1] + names[1][0];
    ring[1] = *at->next;
    (*out)[own.low++] = _Generic(sum, double : steps[--at->high], default : 0) + (own.narrow <<= 2);
}
