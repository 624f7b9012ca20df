"""Which arrays suit CUDA source's pointers. The CPU, the test driver and a GPU all answer alike."""

SUITABLE = [
    ("float", "float32"),
    ("float", "complex64"),
    ("int", "uint32"),
    ("unsigned", "int32"),
    ("long long", "int64"),
    ("bool", "bool"),
    ("void", "float64"),
    ("char", "float64"),
    ("unsigned char", "int32"),
    ("unsigned short", "float16"),
    ("float4", "float32"),
    ("float4", "uint8"),
    ("uint4", "float16"),
    ("float2", "complex64"),
    ("point", "float32"),
    ("mixed", "int32"),
    ("room", "float64"),
    ("float *", "int64"),
]
UNSUITABLE = [
    ("float", "float64"),
    ("float", "int32"),
    ("float", "uint8"),
    ("int", "int64"),
    ("int", "float32"),
    ("signed char", "float32"),
    ("bool", "int32"),
    ("float4", "float64"),
    ("int2", "int64"),
    ("float2", "complex128"),
    ("point", "float64"),
    ("point", "int32"),
    ("mixed", "float64"),
    ("float *", "float32"),
]
SUITABLE_HALVES = [("__half", "float16"), ("__half2", "float16"), ("__nv_bfloat16", "uint16")]
UNSUITABLE_HALVES = [("__half", "float32"), ("__nv_bfloat16", "float16"), ("__half2", "float32")]
