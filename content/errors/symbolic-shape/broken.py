import jax
from jax import export

shape = export.symbolic_shape("n")
top = jax.jit(lambda scores: jax.lax.top_k(scores, 8)[0])
exported = export.export(top)(jax.ShapeDtypeStruct(shape, "float32"))
print(exported.call(jax.numpy.arange(20.0)))
