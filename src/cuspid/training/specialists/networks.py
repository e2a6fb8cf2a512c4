"""The specialists' architectures. All start from an ImageNet ResNet-18."""

from typing import Self

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from cuspid.dental.teeth import PERMANENT, is_right, is_upper
from cuspid.errors import CuspidError

BACKBONE = "timm/resnet18.a1_in1k"
WIDTHS = (64, 128, 256)


def pretrained(name: str) -> str:
    """The path of a published model's weights."""
    try:
        return hf_hub_download(name, "model.safetensors")
    except OSError as error:
        raise CuspidError(
            f"Training starts from {name}, which could not be downloaded: {error}"
        ) from None


def _conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
    )


class _Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv(inputs, outputs, stride=stride)
        self.conv2, self.bn2 = _conv(outputs, outputs)
        self.downsample = _conv(inputs, outputs, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        y = F.relu_(self.bn1(self.conv1(x)))
        return F.relu_(self.bn2(self.conv2(y)) + self.downsample(x))


class Encoder(nn.Module):
    """ResNet-18 without its last stage, giving features at strides 4, 8 and 16.

    The stem and the first `frozen` stages keep their ImageNet weights, which saves about a third
    of the time of a step on a CPU.
    """

    def __init__(self, frozen: int, colour: bool = False) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv(3 if colour else 1, 64, 7, 2)
        self.layer1 = nn.Sequential(_Residual(64, 64, 1), _Residual(64, 64, 1))
        self.layer2 = nn.Sequential(_Residual(64, 128, 2), _Residual(128, 128, 1))
        self.layer3 = nn.Sequential(_Residual(128, 256, 2), _Residual(256, 256, 1))
        self.fixed = [self.conv1, self.bn1, self.layer1, self.layer2][: 2 + frozen]
        for module in self.fixed:
            module.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self.fixed:
            module.eval()
        return self

    def load_imagenet(self) -> None:
        weights = load_file(pretrained(BACKBONE))
        if self.state_dict()["conv1.weight"].shape[1] == 1:
            weights["conv1.weight"] = weights["conv1.weight"].sum(1, keepdim=True)
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def forward(self, x: Tensor) -> list[Tensor]:
        x = F.relu_(F.max_pool2d(self.bn1(self.conv1(x)), 3, 2, 1))
        fine = self.layer1(x)
        middle = self.layer2(fine)
        return [fine, middle, self.layer3(middle)]


class _Context(nn.Module):
    """Self-attention over a coarse grid, so that each place can use the whole image."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.position = nn.Conv2d(width, width, 5, padding=2, groups=width)
        self.norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.leave = _conv(width, width)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.position(x)
        _, width, rows, columns = x.shape
        tokens = self.norm(x.flatten(2).transpose(1, 2))  # batch, cells, width
        heads = self.qkv(tokens).reshape(-1, rows * columns, 3, 4, width // 4)
        q, k, v = heads.permute(2, 0, 3, 1, 4).unbind(0)  # each batch, head, cells, width / 4
        seen = F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)
        x = x + self.mix(seen).transpose(1, 2).reshape(-1, width, rows, columns)
        return F.relu(x + self.leave(x))


class MapNet(nn.Module):
    """A grey image becomes `outputs` maps at a quarter of its size.

    With `context`, a stage of attention at stride 32 lets each cell see the whole image.
    """

    def __init__(self, outputs: int, *, context: bool, frozen: int) -> None:
        super().__init__()
        self.encoder = Encoder(frozen)
        self.context: nn.Module = nn.Identity()
        if context:
            enter = _conv(256, 256, stride=2)
            self.context = nn.Sequential(enter, nn.ReLU(), _Context(256), _Context(256))
        widths = [48, 96, 128] if context else [48, 96]
        above = [*widths[1:], 256]
        self.narrow = nn.ModuleList(_conv(a, w, 1) for a, w in zip(above, widths, strict=True))
        self.lateral = nn.ModuleList(_conv(WIDTHS[n], w, 1) for n, w in enumerate(widths))
        self.blend = nn.ModuleList(_conv(w, w) for w in widths)
        self.head = nn.Conv2d(widths[0], outputs, 1)

    def forward(self, image: Tensor) -> Tensor:
        features = self.encoder(image)
        x = self.context(features[-1])
        for n in reversed(range(len(self.blend))):
            x = F.interpolate(self.narrow[n](x), scale_factor=2.0)
            x = F.relu_(self.blend[n](F.relu_(x + self.lateral[n](features[n]))))
        with torch.autocast(image.device.type, enabled=False):  # offsets need full precision
            maps: Tensor = self.head(x.float())
        return maps


class TeethNet(nn.Module):
    """Per cell: a tooth logit, the offset to the tooth's centre, and 32 number logits.

    A number's logit is the sum of one for the kind of tooth and one for the side, so that left
    and right teeth learn from each other.
    """

    def __init__(self) -> None:
        super().__init__()
        self.maps = MapNet(3 + 16 + 1, context=True, frozen=1)
        table = torch.zeros(3 + 32, 3 + 16 + 1)
        table[:3, :3] = torch.eye(3)
        for n, fdi in enumerate(PERMANENT):
            table[3 + n, 3 + int(fdi[1]) - 1 + (0 if is_upper(fdi) else 8)] = 1
            table[3 + n, -1] = 1 if is_right(fdi) else -1
        self.table: Tensor
        self.register_buffer("table", table[:, :, None, None])

    def forward(self, image: Tensor) -> Tensor:
        maps = self.maps(image)
        with torch.autocast(image.device.type, enabled=False):
            return F.conv2d(maps, self.table)


class Classifier(nn.Module):
    """An image becomes `outputs` logits."""

    def __init__(self, outputs: int, *, colour: bool) -> None:
        super().__init__()
        self.encoder = Encoder(frozen=1, colour=colour)
        self.top = _conv(256, 192, stride=2)
        self.head = nn.Sequential(nn.Dropout(0.2), nn.Linear(192, outputs))

    def forward(self, image: Tensor) -> Tensor:
        logits: Tensor = self.head(F.relu(self.top(self.encoder(image)[-1])).mean((2, 3)))
        return logits


def start_from_imagenet(network: nn.Module) -> None:
    for module in network.modules():
        if isinstance(module, Encoder):
            module.load_imagenet()
