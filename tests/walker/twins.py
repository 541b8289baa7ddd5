"""Our HMMs as hmmlearn holds them."""

import numpy as np
from hmmlearn.hmm import CategoricalHMM


def transitions(stay):
    return np.diag(stay) + np.diag(1 - stay[:-1], 1)


def twin(stay, emit, iterations=1, pseudocount=0.0):
    states, alphabet = emit.shape
    model = CategoricalHMM(
        states, n_features=alphabet, n_iter=iterations, tol=-np.inf, params="te", init_params="",
        transmat_prior=1 + pseudocount, emissionprob_prior=1 + pseudocount,
        implementation="scaling",
    )  # fmt: skip
    model.startprob_ = np.eye(states)[0]
    model.transmat_, model.emissionprob_ = transitions(stay), emit
    return model
