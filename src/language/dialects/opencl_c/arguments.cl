/* OpenCL C lets no kernel take a bool, a size_t, a pointer to a pointer, or a struct that holds a pointer or one of
 * those. So a pointer arrives untyped, and a value as a word, or a struct of words, of its size and alignment.
 * Intel's compiler may crash on a parameter whose type is spelt with a comma, so the word gets a name. */
#define GANTRY_EITHER_(condition, A, B) \
    __typeof__(__builtin_choose_expr(condition, *(__private A *)0, *(__private B *)0))
#define GANTRY_NUMBER_(condition, A, B) __typeof__(__builtin_choose_expr(condition, (A)0, (B)0))
#define GANTRY_WORD_(T)                                                                    \
    GANTRY_NUMBER_(_Alignof(T) >= 4, GANTRY_NUMBER_(_Alignof(T) == 4, uint32_t, uint64_t), \
                   GANTRY_NUMBER_(_Alignof(T) == 1, uint8_t, uint16_t))
#define GANTRY_DECLARE_NOTHING_(index, T)
#define GANTRY_DECLARE_CARRIER_(index, T)                                                         \
    typedef T __attribute__((may_alias)) GANTRY_ENTRY_NAME(value_##index);                        \
    typedef GANTRY_WORD_(T) GANTRY_ENTRY_NAME(word_##index);                                      \
    typedef struct __attribute__((aligned(_Alignof(T)))) {                                        \
        GANTRY_WORD_(T) gantry_words[sizeof(T) / sizeof(GANTRY_WORD_(T))];                        \
    } GANTRY_ENTRY_NAME(words_##index);                                                           \
    typedef GANTRY_EITHER_(sizeof(T) == sizeof(GANTRY_WORD_(T)), GANTRY_ENTRY_NAME(word_##index), \
                           GANTRY_ENTRY_NAME(words_##index)) GANTRY_ENTRY_NAME(carrier_##index);
#define GANTRY_TAKE_POINTER_(index, T) , T gantry_##index
#define GANTRY_TAKE_VALUE_(index, T) , GANTRY_ENTRY_NAME(carrier_##index) gantry_##index
#define GANTRY_PASS_POINTER_(index, T) , gantry_##index
#define GANTRY_PASS_VALUE_(index, T) , *(GANTRY_ENTRY_NAME(value_##index) *)&gantry_##index

/* A driver aligns a local argument for what it points to. */
typedef ulong2 gantry_aligned;

#define GANTRY_FIRST_OF_(x, y, z) x
#define GANTRY_FIRST_(three) GANTRY_FIRST_OF_(three)
