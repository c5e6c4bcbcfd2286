import numpy as np
import pytest
import torch

from sabatier.models.classifiers.mlp import LEARNING_RATE, WEIGHT_DECAY, Networks


@pytest.mark.parametrize("dropout", [0.0, 0.1])
def test_training_follows_autograd_and_torchs_adam(dropout):
    rng = np.random.default_rng(0)
    networks = Networks(2, [5, 8, 8, 1], rng)
    inputs = torch.tensor(rng.normal(size=(2, 16, 5))).float()
    hits = (inputs[:, :, :1] > 0).float()
    kept = torch.tensor(rng.random((2, 2, 16, 8)) >= dropout) / (1 - dropout)
    plain = [[part[1].clone().requires_grad_() for part in layer] for layer in networks.layers]
    parts = [part for layer in plain for part in layer]
    adam = torch.optim.Adam(parts, LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    for _ in range(20):
        networks.backward(inputs, hits, kept if dropout else None)
        networks.step()
        active = inputs[1]
        for (weights, biases), mask in zip(plain, kept[:, 1], strict=False):
            active = (active @ weights + biases).relu() * mask
        logits = active @ plain[-1][0] + plain[-1][1]
        adam.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, hits[1]).backward()
        adam.step()
    for ours, (theirs, _) in zip(networks.network(1).weights, plain, strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-4)
