"""PyOpenCL's generated kernels against numpy. Any warning is an error."""

import warnings

import numpy as np
import pyopencl as cl
import pyopencl.algorithm
import pyopencl.array
import pyopencl.clrandom
import pyopencl.scan
from pyopencl.bitonic_sort import BitonicSort

warnings.simplefilter("error")
warnings.simplefilter("ignore", DeprecationWarning)
context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
queue = cl.CommandQueue(context)
host = np.random.default_rng(1).integers(-1000, 1000, 100_003, dtype=np.int32)


def upload(values=host):
    return cl.array.to_device(queue, values)


def philox(counter, key):
    """Philox4x32-10, from Salmon et al., SC 2011."""
    for _ in range(10):
        low, high = 0xD2511F53 * counter[0], 0xCD9E8D57 * counter[2]
        first, third = high >> 32 ^ counter[1] ^ key[0], low >> 32 ^ counter[3] ^ key[1]
        counter = [first, high % 2**32, third, low % 2**32]
        key = [(key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32]
    return counter


assert cl.array.sum(upload()).get() == host.sum()
assert cl.array.max(upload()).get() == host.max()

scan = cl.scan.InclusiveScanKernel(context, np.int32, "a + b", neutral="0")
np.testing.assert_array_equal(scan(upload()).get(), host.cumsum())

kept, count, _ = cl.algorithm.copy_if(upload(), "ary[i] > 300")
np.testing.assert_array_equal(kept.get()[: count.get()], host[host > 300])

radix = cl.algorithm.RadixSort(context, "int *a", key_expr="a[i] + 1000", sort_arg_names=["a"])
(ordered,), _ = radix(upload(), key_bits=11)
np.testing.assert_array_equal(ordered.get(), np.sort(host))

ordered, _ = BitonicSort(context)(upload(host[:256].astype(np.float32)))
np.testing.assert_array_equal(ordered.get(), np.sort(host[:256]))

generator = cl.clrandom.PhiloxGenerator(context, key=[7], counter=[0, 1, 2, 3])
uniform = generator.uniform(queue, 1 << 16, np.float32).get()
np.testing.assert_allclose(uniform[:4], np.array(philox([0, 1, 2, 3], [0, 7])) / 2**32, rtol=1e-6)
assert abs(uniform.mean() - 0.5) < 0.01
