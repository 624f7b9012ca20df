/* The user's text follows, and its helpers need no mark. */
#pragma clang force_cuda_host_device begin
