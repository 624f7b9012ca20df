#include "known.cu"
