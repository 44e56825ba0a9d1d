import jax.numpy as jnp
import optax
from flax import serialization
from flax.training.train_state import TrainState

state = TrainState.create(apply_fn=None, params={"w": jnp.ones(3)}, tx=optax.adam(0.01))
data = serialization.to_bytes(state)
print(len(data))
