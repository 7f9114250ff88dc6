"""The engine for accelerators, Keras optimizers and any layers: one XLA program a step."""
