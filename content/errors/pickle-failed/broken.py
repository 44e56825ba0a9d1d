import pickle

import jax.numpy as jnp
import optax
from flax.training.train_state import TrainState

state = TrainState.create(apply_fn=None, params={"w": jnp.ones(3)}, tx=optax.adam(0.01))
data = pickle.dumps(state)
print(len(data))
