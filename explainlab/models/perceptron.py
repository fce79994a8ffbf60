"""A neural network with one hidden layer of logistic units."""

from dataclasses import dataclass

import numpy as np

from explainlab.models.learned import LogOddsCore, Sample
from explainlab.models.preparation import Floats

ITERATIONS = 300


@dataclass(frozen=True, eq=False)
class Perceptron(LogOddsCore):
    hidden: Floats
    """A row for each input and a column for each hidden unit."""
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def log_odds(self, inputs: Floats) -> Floats:
        # The logistic function through tanh, which NumPy computes several times as fast.
        units = 0.5 + 0.5 * np.tanh(0.5 * (inputs @ self.hidden + self.hidden_bias))
        return np.asarray(units @ self.output + self.output_bias)

    def layers(self) -> tuple[list[Floats], list[Floats], str]:
        """The weights, the biases and the hidden units' activation."""
        biases = [self.hidden_bias, self.output_bias.reshape(1)]
        return [self.hidden, self.output[:, None]], biases, "logistic"


def network(sample: Sample, hidden: int, penalty: float) -> Perceptron:
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier(
        (hidden,),
        activation="logistic",
        solver="lbfgs",
        alpha=penalty,
        max_iter=ITERATIONS,
        random_state=sample.seed,
    ).fit(sample.inputs, sample.labels)
    (inner, outer), (inner_bias, outer_bias) = model.coefs_, model.intercepts_
    return Perceptron(inner, inner_bias, outer[:, 0], np.asarray(outer_bias[0]))
