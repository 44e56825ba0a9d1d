import jax.dlpack
import numpy as np

images = np.ones((4, 6), np.float32)
columns = images[:, ::2]
print(jax.dlpack.from_dlpack(columns))
