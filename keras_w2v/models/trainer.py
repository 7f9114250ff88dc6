"""`compile`, `fit` and `evaluate` for models that an engine trains.

Keras runs the loop, the callbacks, the progress bar and the History. It is given one ticket for
each step, while the step takes its batch from a `Feed`: Keras would split a block between replicas
and copy it to the device, and both are the engine's job.
"""

import functools
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, TypeVar, cast

import keras
import numpy as np
from keras import ops

from keras_w2v.arguments import check_choice, check_integer, check_number
from keras_w2v.engines.work import Batch, Engine, Step
from keras_w2v.models.callback_lists import callbacks_for
from keras_w2v.models.devices import Devices
from keras_w2v.models.divergence import DivergenceCheck
from keras_w2v.models.feed import Feed, checked_batch
from keras_w2v.models.keras_internals import EagerStepModel, Logs
from keras_w2v.models.ratio import Ratio
from keras_w2v.vocabulary import Vocabulary

Method = TypeVar("Method", bound=Callable[..., Any])
_LOWEST_RATE_SHARE = 1e-4  # where word2vec.c stops the fall
_KERAS_BATCH_SIZE, _SGD_BATCH_SIZE = 32, 1 << 16


@dataclass(frozen=True)
class Settings:
    """What `compile` was asked for, beside the optimizer."""

    engine: str
    threads: int | None
    is_word2vec_sgd: bool
    linear_decay: bool
    jit_compile: bool


@dataclass
class Run:
    """The state of one call of `fit` or `evaluate`."""

    feed: Feed
    validation: Feed | None = None
    total_steps: int = 0
    batch_size: int | None = None
    examples: float | None = None  # that it has trained on, once it has taken a step


def _one_at_a_time(method: Method) -> Method:
    """Calls from several Python threads take turns, for they share the run and the metrics."""

    @functools.wraps(method)
    def locked(self: "Trainer", *args: Any, **kwargs: Any) -> Any:
        with self._in_use:
            return method(self, *args, **kwargs)

    return cast(Method, locked)


class Trainer(EagerStepModel):
    """A subclass supplies the vocabulary, the seed, a default rate and the engine."""

    vocabulary: Vocabulary
    seed: int

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._loss_mean, self._speed = Ratio("loss"), Ratio("words_per_second")
        self._run: Run | None = None
        self._in_use = threading.RLock()
        self.devices = Devices()

    def default_learning_rate(self) -> float:
        raise NotImplementedError

    def choose_engine(self, settings: Settings) -> str:
        """The name of the engine that serves these settings. Raises if none does."""
        raise NotImplementedError

    def make_engine(self) -> Engine:
        raise NotImplementedError

    def chance_loss(self, batch: Batch) -> float:
        """The batch's mean loss under untrained weights, or infinity if that is unknown."""
        raise NotImplementedError

    def checked(self, data: Any) -> Batch:
        """An element of a dataset as a batch that the engine may trust."""
        return checked_batch(data, self.vocabulary)

    def loss_logs(self, loss: float) -> Logs:
        return {"loss": loss}

    @property
    def engine(self) -> str:
        """`"native"` or `"graph"`."""
        return self.choose_engine(self.settings)

    def compile(
        self,
        optimizer: Any = None,
        loss: Any = None,
        *,
        learning_rate: float | None = None,
        engine: str = "auto",
        threads: int | None = None,
        linear_decay: bool = True,
        jit_compile: bool | str = True,
        **kwargs: Any,
    ) -> None:
        """Chooses how to train. A new model is compiled already, with these defaults.

        Args:
            optimizer: a Keras optimizer, or None for word2vec's SGD, one update an example.
            loss: must be None, for the output layer brings its own.
            learning_rate: the starting rate. By default the optimizer's, or a tuned one.
            engine: `"native"`, `"graph"` or `"auto"`.
            threads: for the native engine. By default all cores; 1 gives repeatable results.
            linear_decay: let the rate of word2vec's SGD fall to zero over `fit`.
            jit_compile: compile the graph engine's step with XLA.
            **kwargs: Keras's own, such as `run_eagerly`.
        """
        if loss is not None or kwargs.get("metrics") or kwargs.get("weighted_metrics"):
            raise ValueError(
                "This model takes no loss= or metrics=: its output layer brings the loss. Choose "
                "that with output_layer=, and score epochs with a callback."
            )
        settings = Settings(
            check_choice("engine", engine, ("auto", "native", "graph")),
            None if threads is None else check_integer("threads", threads, 1, 1024),
            is_word2vec_sgd=optimizer is None,
            linear_decay=bool(linear_decay),
            jit_compile=bool(jit_compile),
        )
        if learning_rate is not None:
            learning_rate = check_number("learning_rate", learning_rate)
        self.choose_engine(settings)
        with self.devices.scope():
            if optimizer is None:
                optimizer = keras.optimizers.SGD(self.default_learning_rate())
                if self.compiled:  # the count picks the random draws, which must not repeat
                    optimizer.iterations.assign(self.steps_taken())
            optimizer = keras.optimizers.get(optimizer)
            if learning_rate is not None:
                optimizer.learning_rate = learning_rate
            self._finish_compile(optimizer, settings, **kwargs)

    def _finish_compile(self, optimizer: Any, settings: Settings, **kwargs: Any) -> None:
        kwargs["steps_per_execution"] = 1  # a step is a whole block already
        kwargs["jit_compile"] = False  # the engine compiles, also where Keras would decline to
        super().compile(optimizer, **{"auto_scale_loss": False, **kwargs})
        self.drop_stock_loss_tracker()
        self.settings = settings
        self.forget_engine()
        if not optimizer.built:
            optimizer.build(self.trainable_variables)

    def get_compile_config(self) -> dict[str, Any]:
        return {
            "optimizer": keras.optimizers.serialize(self.optimizer),
            # The engine and the threads suit a machine, and the file may be opened on another.
            "settings": {**asdict(self.settings), "engine": "auto"},
        }

    def compile_from_config(self, config: dict[str, Any]) -> None:
        optimizer = keras.optimizers.deserialize(config["optimizer"])
        settings = Settings(**config["settings"])
        self._finish_compile(optimizer, settings)

    def forget_engine(self) -> None:
        """Makes the next step build its engine anew, after a change to what it trains."""
        self._engine: Engine | None = None
        self._divergence: DivergenceCheck | None = None
        self._trained_weights = np.zeros(0, bool)

    def _current_engine(self) -> Engine:
        trainable = np.array([weight.trainable for weight in self.weights])
        if self._engine is None or not np.array_equal(trainable, self._trained_weights):
            self._engine, self._trained_weights = self.make_engine(), trainable
        return self._engine

    def _feed(
        self, x: Any, y: Any, batch_size: int | None, steps: int | None, shuffle: bool
    ) -> Feed:
        if batch_size is None:
            batch_size = _SGD_BATCH_SIZE if self.settings.is_word2vec_sgd else _KERAS_BATCH_SIZE
        return Feed(x, y, self.vocabulary, batch_size, steps, self.seed if shuffle else None)

    @_one_at_a_time
    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        epochs: int = 1,
        verbose: Any = "auto",
        callbacks: Any = None,
        validation_split: float = 0.0,
        validation_data: Any = None,
        shuffle: bool = True,
        *,
        initial_epoch: int = 0,
        steps_per_epoch: int | None = None,
        validation_steps: int | None = None,
        validation_batch_size: int | None = None,
        validation_freq: Any = 1,
        total_epochs: int | None = None,
    ) -> keras.callbacks.History:
        """Trains on `corpus.dataset()`, or on input ids `x` and target ids `y`, as Keras does.

        The rate falls from its full value at epoch 0 to zero at the end of `total_epochs`, which
        is `epochs` by default. So a second call starts the fall anew, unless `initial_epoch` says
        that it carries on the first.
        """
        epochs = check_integer("epochs", epochs, 0)
        check_integer("initial_epoch", initial_epoch, 0)
        if total_epochs is not None:
            check_integer("total_epochs", total_epochs, max(epochs, 1))
        if check_number("validation_split", validation_split, 0, 1) and validation_data is None:
            if y is None:
                raise ValueError("validation_split needs arrays x and y. Pass validation_data.")
            cut = int(len(y) * (1 - validation_split))
            x, y, validation_data = x[:cut], y[:cut], (x[cut:], y[cut:])
        feed = self._feed(x, y, batch_size, steps_per_epoch, shuffle)
        run = Run(feed, None, (total_epochs or epochs) * feed.steps, batch_size)
        if validation_data is not None:
            size = validation_batch_size or batch_size
            run.validation = self._feed(validation_data, None, size, validation_steps, False)

        def begin_epoch(epoch: int, _: Any) -> None:
            feed.begin(epoch)
            self.devices.check_workers_agree(
                self.vocabulary.fingerprint, feed.steps, epoch, run.total_steps, self.steps_taken()
            )

        callbacks = callbacks_for(self, callbacks, self.devices.is_chief)
        self._run, self._divergence = run, None
        try:
            history = super().fit(
                _tickets(feed),
                batch_size=1,
                epochs=epochs,
                verbose=verbose,
                callbacks=[keras.callbacks.LambdaCallback(on_epoch_begin=begin_epoch), *callbacks],
                validation_data=run.validation and (_tickets(run.validation),),
                shuffle=False,
                initial_epoch=initial_epoch,
                validation_freq=validation_freq,
            )
        finally:
            self._run = None
            self.forget_restored_epoch()
        if run.examples == 0:
            raise ValueError(
                "Nothing was learnt, for the data gave no example: no target has an input beside "
                "it. Check that it is not all padding (-1), and that subsample is not too small."
            )
        return history

    @_one_at_a_time
    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        verbose: Any = "auto",
        sample_weight: None = None,
        steps: int | None = None,
        callbacks: Any = None,
        return_dict: bool = False,
        **kwargs: Any,
    ) -> Any:
        """The mean loss of an example. Its random draws are fixed, so it is repeatable."""
        if sample_weight is not None:
            raise ValueError("sample_weight is not supported. Repeat the examples that weigh more.")
        outer = self._run
        if outer and outer.validation and self.is_validation_call(kwargs):
            feed = outer.validation
        else:
            feed = self._feed(x, y, batch_size, steps, shuffle=False)
        feed.begin(0)
        self._run = Run(feed, batch_size=batch_size)
        try:
            logs = super().evaluate(
                _tickets(feed), None, 1, verbose, callbacks=callbacks, return_dict=True, **kwargs
            )
        finally:
            self._run = outer
        return logs if return_dict else logs["loss"]

    def make_train_function(self, force: bool = False) -> None:
        self.train_function = self.step_function(lambda: self.train_step(self._next()), True)

    def make_test_function(self, force: bool = False) -> None:
        self.test_function = self.step_function(lambda: self.test_step(self._next()), False)

    def _next(self) -> Any:
        assert self._run is not None
        return next(self._run.feed)

    def _rate_shares(self, run: Run) -> tuple[float, float]:
        """The share of the base rate at the start and the end of the step that has just begun."""
        if not self.settings.linear_decay:
            return 1.0, 1.0
        first, last = ((run.total_steps - run.feed.position + n) / run.total_steps for n in (1, 0))
        return max(first, _LOWEST_RATE_SHARE), max(last, _LOWEST_RATE_SHARE)

    def _stream(self, *key: int) -> int:
        return int(np.random.SeedSequence([self.seed, *key]).generate_state(1, np.uint64)[0] >> 1)

    def steps_taken(self) -> int:
        return int(ops.convert_to_numpy(self.optimizer.iterations))

    def _training_step(self, rate: float) -> Step:
        seed, run = self._stream(0, self.steps_taken()), self._run
        if run is None:
            return Step(seed, rate, rate, training=True)
        first, last = (rate * share for share in self._rate_shares(run))
        place = (run.feed.position - 1) % run.feed.steps
        return Step(
            seed, first, last, True, run.batch_size, place == 0, place == run.feed.steps - 1
        )

    def train_step(self, data: Any) -> Logs:
        began = time.perf_counter()
        batch = self.checked(data)
        rate = float(ops.convert_to_numpy(self.optimizer.learning_rate))
        with self.devices.scope():
            engine, step = self._current_engine(), self._training_step(rate)
            if self._divergence is None:
                self._divergence = DivergenceCheck(engine, batch, step, self.chance_loss)
            totals = engine.run(batch, step)
            if self.settings.is_word2vec_sgd:
                self.optimizer.iterations.assign_add(1)
            self._divergence.check(engine, totals, rate)
        if self._run is not None:
            self._run.examples = (self._run.examples or 0) + totals.examples
        self._loss_mean.update_state(*totals)
        self._speed.update_state(batch.words, time.perf_counter() - began)
        return {
            **self.loss_logs(self._loss_mean.result()),
            "words_per_second": self._speed.result(),
        }

    def test_step(self, data: Any) -> Logs:
        position, size = (self._run.feed.position, self._run.batch_size) if self._run else (0, None)
        batch, step = self.checked(data), Step(self._stream(1, position), batch_size=size)
        with self.devices.scope():
            self._loss_mean.update_state(*self._current_engine().run(batch, step))
        return self.loss_logs(self._loss_mean.result())

    @_one_at_a_time
    def train_on_batch(self, x: Any, y: Any = None, *, return_dict: bool = False) -> Any:
        """One step at the full rate."""
        self.reset_metrics()
        logs = self.train_step(x if y is None else (x, y))
        return logs if return_dict else logs["loss"]

    @_one_at_a_time
    def test_on_batch(self, x: Any, y: Any = None, *, return_dict: bool = False) -> Any:
        """The mean loss of one batch."""
        self.reset_metrics()
        logs = self.test_step(x if y is None else (x, y))
        return logs if return_dict else logs["loss"]


def _tickets(feed: Feed) -> np.ndarray:
    return np.zeros(feed.steps, np.float32)
