"""SigLIP 2's image tower, arranged so that it survives 8-bit arithmetic, and its text tower."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array

SIGLIP = "google/siglip2-base-patch16-384"
_HEADS = 12
_TAPS = (5, 10)
"""The blocks whose tokens are given out. The earlier one keeps texture that the later has lost."""
_PROMPT_TOKENS = 64


@cache
def _published() -> Any:
    from transformers import AutoModel

    try:
        return AutoModel.from_pretrained(SIGLIP).eval()
    except OSError as error:
        raise CuspidError(f"{SIGLIP} could not be downloaded: {error}") from None


@torch.no_grad()
def text_vectors(prompts: Sequence[str]) -> Array:
    """A unit vector for each prompt, in the space of the encoder's embeddings."""
    from transformers import AutoTokenizer

    model, tokenizer = _published(), AutoTokenizer.from_pretrained(SIGLIP)
    lowered = [prompt.lower() for prompt in prompts]
    tokens = tokenizer(lowered, padding="max_length", max_length=_PROMPT_TOKENS, truncation=True)
    vectors = model.text_model(torch.tensor(tokens["input_ids"])).pooler_output
    return F.normalize(vectors, dim=1).numpy()


class _BalancedLinear(nn.Module):
    """A linear layer whose inputs are brought to one range, so that 8 bits resolve them all.

    A few channels and a few tokens of this model are far larger than the rest. The channels'
    scale moves into the weights (SmoothQuant), and each token is scaled on its own.
    """

    def __init__(self, *layers: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.cat([layer.weight for layer in layers]).T.contiguous())
        self.bias = nn.Parameter(torch.cat([layer.bias for layer in layers]))
        self.scale = nn.Parameter(torch.ones(len(self.weight)))
        self.largest: Tensor | None = torch.zeros(len(self.weight))

    def balance(self) -> None:
        """Use the largest input that each channel has had so far."""
        assert self.largest is not None
        weights = self.weight.abs().amax(1).clamp(min=1e-4)
        factor = (self.largest.clamp(min=1e-2) / weights).sqrt()
        self.weight.mul_(factor[:, None])
        self.scale.div_(factor)
        self.largest = None

    def forward(self, x: Tensor) -> Tensor:
        if self.largest is not None:
            self.largest = torch.maximum(self.largest, x.abs().amax((0, 1)))
        x = x * self.scale
        reach = x.abs().amax(-1, keepdim=True) + 1e-6
        return (x / reach) @ self.weight * reach + self.bias


class _Block(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.self_attn
        self.norm1, self.norm2 = layer.layer_norm1, layer.layer_norm2
        self.qkv = _BalancedLinear(attention.q_proj, attention.k_proj, attention.v_proj)
        self.mix = _BalancedLinear(attention.out_proj)
        self.fc1, self.fc2 = _BalancedLinear(layer.mlp.fc1), _BalancedLinear(layer.mlp.fc2)

    def forward(self, x: Tensor) -> Tensor:
        heads = self.qkv(self.norm1(x)).unflatten(2, (3, _HEADS, -1))
        q, k, v = heads.permute(2, 0, 3, 1, 4).unbind(0)  # each batch, head, tokens, width / heads
        seen = ((q * q.shape[-1] ** -0.5) @ k.transpose(2, 3)).softmax(-1) @ v
        x = x + self.mix(seen.transpose(1, 2).flatten(2))
        result: Tensor = x + self.fc2(F.gelu(self.fc1(self.norm2(x)), approximate="tanh"))
        return result


class _Pooling(nn.Module):
    """The model's attention pooling. Its one query is fixed, so it is folded into the keys."""

    def __init__(self, head: Any) -> None:
        super().__init__()
        attention = head.attention
        weights, biases = attention.in_proj_weight.chunk(3), attention.in_proj_bias.chunk(3)
        query = F.linear(head.probe[0, 0], weights[0], biases[0]).view(_HEADS, 1, -1)
        keys = query @ weights[1].unflatten(0, (_HEADS, -1)) * query.shape[-1] ** -0.5
        self.keys = nn.Parameter(keys[:, 0])  # heads, width
        self.values = nn.Parameter(weights[2].unflatten(0, (_HEADS, -1)).clone())
        self.value_bias = nn.Parameter(biases[2].clone())
        self.mix, self.norm, self.mlp = attention.out_proj, head.layernorm, head.mlp

    def forward(self, tokens: Tensor) -> Tensor:
        pooled = (self.keys @ tokens.transpose(1, 2)).softmax(-1) @ tokens  # batch, heads, width
        x = self.mix((self.values * pooled[:, :, None]).sum(-1).flatten(1) + self.value_bias)
        return F.normalize(x + self.mlp(self.norm(x)), dim=1)


class ImageTower(nn.Module):
    """RGB from 0 to 255 becomes a unit embedding, and the tokens of two blocks."""

    @torch.no_grad()
    def __init__(self, examples: Tensor) -> None:
        """`examples` are a few typical canvases, from which the channels' ranges are taken."""
        super().__init__()
        tower = _published().vision_model
        self.embed = tower.embeddings.patch_embedding
        self.positions = tower.embeddings.position_embedding.weight
        self.blocks = nn.ModuleList(map(_Block, tower.encoder.layers))
        self.norm, self.pooling = tower.post_layernorm, _Pooling(tower.head)
        for example in examples:
            self(example[None])
        for module in self.modules():
            if isinstance(module, _BalancedLinear):
                module.balance()

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        x = self.embed(image / 127.5 - 1).flatten(2).transpose(1, 2) + self.positions
        taps = []
        for number, block in enumerate(self.blocks):
            x = block(x)
            if number in _TAPS:
                taps.append(F.layer_norm(x, x.shape[-1:]))
        return self.pooling(self.norm(x)), torch.cat(taps, 2)
