"""DINOv2-small, written out so that it exports with any canvas size."""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from cuspid.specialists.backbone import PATCH, WIDTH
from cuspid.training.specialists.networks import pretrained

VIT = "facebook/dinov2-small"
_HEADS, _GRID = 6, 37
_TAPS = (5, 11)
"""The blocks whose tokens are given out. The middle one keeps texture that the last has lost."""
_MEAN, _SPREAD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)


class _Block(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        own = {k.removeprefix(prefix): v for k, v in weights.items() if k.startswith(prefix)}
        state: dict[str, Tensor] = {}
        for part in ("weight", "bias"):
            shape = (-1, 1) if part == "weight" else (-1,)
            first, second = (own[f"layer_scale{n}.lambda1"].reshape(shape) for n in (1, 2))
            qkv = [own[f"attention.attention.{name}.{part}"] for name in ("query", "key", "value")]
            state |= {
                f"norm1.{part}": own[f"norm1.{part}"],
                f"norm2.{part}": own[f"norm2.{part}"],
                f"qkv.{part}": torch.cat([qkv[0] * (WIDTH // _HEADS) ** -0.5, *qkv[1:]]),
                f"mix.{part}": own[f"attention.output.dense.{part}"] * first,
                f"fc1.{part}": own[f"mlp.fc1.{part}"],
                f"fc2.{part}": own[f"mlp.fc2.{part}"] * second,
            }
        self.load_state_dict(state)

    def forward(self, x: Tensor) -> Tensor:
        heads = self.qkv(self.norm1(x)).unflatten(2, (3, _HEADS, WIDTH // _HEADS))
        q, k, v = heads.permute(2, 0, 3, 1, 4).unbind(0)  # each batch, head, tokens, width / heads
        seen = (q @ k.transpose(2, 3)).softmax(-1) @ v
        x = x + self.mix(seen.transpose(1, 2).flatten(2))
        result: Tensor = x + self.fc2(F.gelu(self.fc1(self.norm2(x))))
        return result


class Vit(nn.Module):
    """RGB from 0 to 255 becomes the class token and the patch tokens of two blocks."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(pretrained(VIT))
        self.embed = nn.Conv2d(3, WIDTH, PATCH, PATCH)
        self.embed.load_state_dict(
            {p: weights[f"embeddings.patch_embeddings.projection.{p}"] for p in ("weight", "bias")}
        )
        places = weights["embeddings.position_embeddings"]
        self.first = nn.Parameter(weights["embeddings.cls_token"] + places[:, :1])
        self.places = nn.Parameter(places[0, 1:].T.reshape(WIDTH, 1, _GRID, _GRID).contiguous())
        self.blocks = nn.ModuleList(
            _Block(weights, f"encoder.layer.{n}.") for n in range(_TAPS[-1] + 1)
        )

    def forward(self, image: Tensor) -> Tensor:
        mean, spread = (torch.tensor(values)[:, None, None] for values in (_MEAN, _SPREAD))
        grid = self.embed((image - mean) / spread)
        grid = grid + F.interpolate(self.places, grid.shape[2:], mode="bicubic").transpose(0, 1)
        x = torch.cat(
            [self.first.expand(grid.shape[0], -1, -1), grid.flatten(2).transpose(1, 2)], 1
        )
        taps = []
        for n, block in enumerate(self.blocks):
            x = block(x)
            if n in _TAPS:
                taps.append(F.layer_norm(x, (WIDTH,), eps=1e-6))
        return torch.cat(taps, 2)
