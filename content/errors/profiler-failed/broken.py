import tempfile

import jax

folder = tempfile.mkdtemp()
for _ in range(2):
    jax.profiler.start_trace(folder)
    jax.numpy.ones(8).sum().block_until_ready()
jax.profiler.stop_trace()
