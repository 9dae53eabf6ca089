"""A PyTorch module as a scorer. Nothing imports this until it is given one."""

from __future__ import annotations

import copy
import zlib
from collections import Counter
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

_MOST_CHARACTERS = 400


class ModuleScorer:
    """Runs a copy of the module with each member's weights in place of its parameters.

    Attributes:
        weight_count: How many numbers its parameters have. They come in the order of `parameters`.
        layer_sizes: How many of those each of its layers has.
        structure: What `print` shows of it, which tells two `Sequential` modules apart.
    """

    def __init__(self, module: Any) -> None:
        self._module = copy.deepcopy(module).float().eval()
        parameters = dict(self._module.named_parameters())
        if not parameters:
            raise ValueError(f"`scorer`: this {type(module).__name__} has no parameters to evolve")
        self._shapes = {name: parameter.shape for name, parameter in parameters.items()}
        self._sizes = [shape.numel() for shape in self._shapes.values()]
        self._device = next(iter(parameters.values())).device
        self._is_mapped = True

        layers: Counter[str] = Counter()
        for name, size in zip(self._shapes, self._sizes, strict=True):
            layers[name.rpartition(".")[0]] += size
        self.weight_count, self.layer_sizes = sum(self._sizes), list(layers.values())
        self.structure = " ".join(repr(module).split())
        if len(self.structure) > _MOST_CHARACTERS:
            checksum = zlib.crc32(self.structure.encode())
            self.structure = f"{self.structure[:_MOST_CHARACTERS]}... #{checksum:08x}"

    def __call__(self, weights: NDArray[np.float32], inputs: NDArray[np.float32]) -> Any:
        flat, rows = (torch.from_numpy(array).to(self._device) for array in (weights, inputs))
        with torch.no_grad():
            scores = self._of_all(flat, rows)
        return (scores[..., 0] if scores.shape[2:] == (1,) else scores).cpu().numpy()

    def _of_all(self, weights: Any, inputs: Any) -> Any:
        if self._is_mapped and len(weights) > 1:
            try:
                return torch.vmap(self._of_one)(weights, inputs)
            except RuntimeError:
                # Some layers, such as `LSTM`, cannot be mapped. A true fault shows again below.
                self._is_mapped = False
        return torch.stack(list(map(self._of_one, weights, inputs)))

    def _of_one(self, weights: Any, inputs: Any) -> Any:
        parts = zip(self._shapes.items(), weights.split(self._sizes), strict=True)
        parameters = {name: part.reshape(shape) for (name, shape), part in parts}
        return torch.func.functional_call(self._module, parameters, (inputs,))
