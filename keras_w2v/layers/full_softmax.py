"""The exact softmax over all words."""

import keras
from keras import ops

from keras_w2v.layers.ids import Shape, Tensor
from keras_w2v.layers.output_layer import OutputLayer


@keras.saving.register_keras_serializable("keras_w2v")
class FullSoftmax(OutputLayer):
    """p(word) = softmax(kernel @ hidden)[word]. It costs O(V) an example, so it suits a small V."""

    def build(self, hidden_shape: Shape) -> None:
        self.kernel = self.add_rows(self.vocabulary_size, hidden_shape)

    def log_probabilities(self, hidden: Tensor) -> Tensor:
        return ops.log_softmax(self.scores(hidden, self.kernel))
