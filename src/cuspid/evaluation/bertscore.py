"""BERTScore (Zhang et al., ICLR 2020), without IDF. Needs the 'vlm' extra."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any

from cuspid.errors import CuspidError, missing_extra

# Each encoder's layer, and the precision, recall and F1 of unrelated sentences that the method's
# authors give for rescaling.
ENCODERS = {
    "roberta-large": (17, (0.83150584, 0.8314941, 0.83122575)),
    "roberta-base": (10, (0.8146725, 0.8146619, 0.814463)),
}
PARTS = ("precision", "recall", "f1")


class BertScorer:
    def __init__(self, name: str) -> None:
        if name not in ENCODERS:
            raise CuspidError(f"--bertscore should be one of {', '.join(ENCODERS)}.")
        if not all(map(find_spec, ("torch", "transformers"))):
            raise missing_extra("BERTScore", "vlm")
        from cuspid.vlm.local.checkpoint import choose_device, loading  # isort: skip
        import transformers

        self.name, (layer, self._floors) = name, ENCODERS[name]
        hosted = f"FacebookAI/{name}"
        with loading(hosted):
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(hosted)
            network = transformers.AutoModel.from_pretrained(hosted, num_hidden_layers=layer)
        self._network = network.eval().requires_grad_(False).to(choose_device(None))
        self._known: dict[str, Any] = {}

    def _embed(self, text: str) -> Any:
        """Unit vectors, one per token, between those of the two end marks."""
        if text not in self._known:
            if len(self._known) > 256:
                del self._known[next(iter(self._known))]
            ids = self._tokenizer(
                text.strip(), truncation=True, max_length=512, return_tensors="pt"
            )
            states = self._network(**ids.to(self._network.device)).last_hidden_state[0]
            self._known[text] = states / states.norm(dim=1, keepdim=True)
        return self._known[text]

    def values(self, reference: str, caption: str) -> dict[str, float]:
        """Rescaled, so that unrelated text scores about 0. No caption scores 0."""
        scores: Iterable[float] = (0, 0, 0)
        if caption.strip():
            likeness = self._embed(caption) @ self._embed(reference).T
            precision = float(likeness[1:-1].amax(1).mean())
            recall = float(likeness[:, 1:-1].amax(0).mean())
            raw = precision, recall, 2 * precision * recall / (precision + recall)
            scores = ((x - floor) / (1 - floor) for x, floor in zip(raw, self._floors, strict=True))
        return {f"bertscore_{part}": score for part, score in zip(PARTS, scores, strict=True)}
