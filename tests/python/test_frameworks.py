"""PyTorch's and JAX's arrays on the host."""

import weakref

import numpy as np
import pytest

from support import OnlyDLPack, mismatch

torch = pytest.importorskip("torch", reason="needs PyTorch")
jax = pytest.importorskip("jax", reason="needs JAX")


class WithoutExchange(torch.Tensor):
    """As every tensor is before PyTorch 2.10."""

    __dlpack_c_exchange_api__ = None


def without_exchange(tensor):
    return tensor.as_subclass(WithoutExchange)


WAYS = [torch.Tensor.detach, torch.nn.Parameter, without_exchange, OnlyDLPack]


@pytest.mark.parametrize("wrap", WAYS)
def test_a_tensor_is_written_in_place(basics, wrap):
    whole = torch.zeros(3, 2)
    basics.saxpy(2.0, wrap(torch.arange(4.0)), wrap(whole[1:]), range=4)
    assert whole.flatten().tolist() == [0, 0, 0, 2, 4, 6]


@pytest.mark.filterwarnings("ignore:Sparse")
@pytest.mark.parametrize("wrap", WAYS)
@pytest.mark.parametrize(
    ("y", "complaint"),
    [
        (torch.zeros(4, dtype=torch.bfloat16), "is an array of bfloat16, but the kernel takes float32"),
        (torch.zeros(2, 2).T, "is not contiguous"),
        (torch.zeros(1).expand(4), "is not contiguous"),
        (torch.zeros(4, device="meta"), "can't be used as an array"),
        (torch.zeros(4, dtype=torch.complex64).conj(), "conjugate"),
    ],
)
def test_a_wrong_tensor_is_named(basics, wrap, y, complaint):
    with mismatch(rf"argument 2 \('y'\) of kernel 'saxpy' .*{complaint}"):
        basics.saxpy(1.0, torch.ones(4), wrap(y), range=4)


def test_a_sparse_tensor_is_named(basics):
    with mismatch(r"\('x'\).* can't be used as an array"):
        basics.saxpy(1.0, torch.ones(4).to_sparse(), torch.ones(4), range=4)


def test_tensors_that_are_empty_or_scalars(basics):
    y = torch.ones(())
    basics.saxpy(1.0, torch.ones(0), torch.ones(0, 3).T, range=0)
    basics.saxpy(torch.tensor(2), torch.ones(()), y, range=torch.tensor(1))
    assert y.item() == 3


def test_a_queue_keeps_a_tensor(basics, queue, gate):
    x, y = torch.ones(1), torch.zeros(1)
    alive = weakref.ref(x)
    basics.gated_copy(gate.flags, x, y, range=1, queue=queue)
    del x
    assert alive() is not None
    gate.open()
    queue.wait()
    assert (alive(), y.item()) == (None, 1)


def test_pytorch_borrows_an_array(cpu):
    array = cpu.allocate((2, 3), torch.bfloat16)
    tensor = torch.from_dlpack(array)
    assert (tensor.data_ptr(), tensor.dtype, tensor.stride()) == (array.address, torch.bfloat16, (3, 1))


def test_a_jax_array_is_read_in_place_and_never_written(basics, types):
    y, address = np.zeros(4, np.float32), np.zeros(1, np.uint64)
    with jax.default_device(jax.devices("cpu")[0]):
        x, halves = jax.numpy.arange(4.0) + 1, jax.numpy.ones(4, "bfloat16")
    basics.saxpy(2.0, x, y, range=4)
    assert y.tolist() == [2, 4, 6, 8]
    with mismatch(r"\('y'\).* is read-only"):
        basics.saxpy(2.0, y, x, range=4)

    # This type has no buffer format, so it comes through DLPack, as every array on a GPU does.
    types.address(halves, address, range=1)
    assert address[0] == halves.unsafe_buffer_pointer()
    with mismatch("the destination is read-only"):
        basics.device.create_queue().fill(halves, b"\0\0")
