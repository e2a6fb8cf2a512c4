"""Many continuations of one encoded prefix, run as a single packed sequence.

The prefix holds the images and is encoded once. Continuations form a tree over it: a token is
computed once however many questions begin with it, and attends to the prefix and its ancestors.
Nothing is padded, and the prefix's keys and values are never copied.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

ROOT = -1
"""The last token of the prefix."""


class Tree:
    def __init__(
        self, network: Any, prefix: Sequence[int], image_id: int, visuals: dict[str, Tensor]
    ) -> None:
        self._network, self._device = network, network.device
        self._prefix_length = len(prefix)
        ids = torch.tensor([prefix], device=self._device)
        visuals = {
            name: tensor.to(self._device, network.dtype if tensor.is_floating_point() else None)
            for name, tensor in visuals.items()
        }
        positions = torch.arange(len(prefix), device=self._device)[None]
        if "image_grid_thw" in visuals:
            # Qwen gives an image's tokens a time, a row and a column, and so fewer positions.
            positions, _ = network.model.get_rope_index(
                ids, (ids == image_id).int(), image_grid_thw=visuals["image_grid_thw"]
            )
        self._next_position = int(positions.max()) + 1
        output = network.model(input_ids=ids, position_ids=positions, use_cache=True, **visuals)
        self._cache = output.cache
        self._root_state = output.last_hidden_state[0, -1]
        self.clear()

    def clear(self) -> None:
        """Forget every continuation."""
        if extra := self._cache.get_seq_length() - self._prefix_length:
            self._cache.crop(-extra)
        self._children: dict[tuple[int, int], int] = {}
        self._tokens: list[int] = []
        self._paths: dict[int, list[int]] = {ROOT: []}
        self._states: dict[int, Tensor] = {ROOT: self._root_state}

    def __len__(self) -> int:
        return len(self._tokens)

    def grow(self, tokens: Sequence[int], node: int = ROOT) -> int:
        """Add tokens below a node, and return the last one's node. Nothing is computed yet."""
        for token in tokens:
            if (node, token) not in self._children:
                child = self._children[node, token] = len(self._tokens)
                self._tokens.append(token)
                self._paths[child] = [*self._paths[node], child]
            node = self._children[node, token]
        return node

    def logits(self, nodes: Sequence[int]) -> Tensor:
        """Nodes x vocabulary: what the model expects after each node."""
        if (done := len(self._states) - 1) < len(self._tokens):
            self._compute(range(done, len(self._tokens)))
        head: Tensor = self._network.lm_head(torch.stack([self._states[node] for node in nodes]))
        return head.float()

    def _compute(self, nodes: range) -> None:
        sees = np.zeros((len(nodes), self._prefix_length + nodes.stop), bool)
        sees[:, : self._prefix_length] = True
        for row, node in enumerate(nodes):
            sees[row, self._prefix_length :][self._paths[node]] = True
        positions = [self._next_position + len(self._paths[node]) - 1 for node in nodes]
        output = self._network.model(
            input_ids=torch.tensor([self._tokens[nodes.start :]], device=self._device),
            position_ids=torch.tensor([positions], device=self._device),
            attention_mask=torch.from_numpy(sees)[None, None].to(self._device),
            cache=self._cache,
            use_cache=True,
        )
        self._states.update(zip(nodes, output.last_hidden_state[0], strict=True))
