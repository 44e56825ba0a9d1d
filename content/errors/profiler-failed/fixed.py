import tempfile

import jax

folder = tempfile.mkdtemp()
jax.profiler.start_trace(folder)
for _ in range(2):
    jax.numpy.ones(8).sum().block_until_ready()
jax.profiler.stop_trace()
