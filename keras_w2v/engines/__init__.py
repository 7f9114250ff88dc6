"""How a batch becomes a weight update. An engine is given layers and settings, never a model."""
