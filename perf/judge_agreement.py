"""The offline judge against the scored replies in figures 30-36 of the OralGPT-Omni supplement.

Usage: python perf/judge_agreement.py SUPPLEMENT.txt
The file is the supplement as plain text. Do not tune the judge on these replies.
"""

import re
import sys
from pathlib import Path

import numpy as np

from cuspid.evaluation.judges.offline import judge_answer
from cuspid.stats.significance import spearman
from cuspid.vlm.parsing.sections import split_sections


def main(path: Path) -> None:
    figures = []
    for figure in re.split(r"(?m)^Figure \d+\..*$", path.read_text(encoding="utf-8")):
        if "Evaluation score:" not in figure:
            continue
        case, *replies = re.split(r"(?m)^\S+ Response:\s*$", figure.split("Clinical validity")[0])
        question = case.split("Question:")[1].split("Category:")[0]
        truth, pairs = case.split("Ground Truth:")[1].strip(), []
        for reply in replies:
            _, theirs, text = re.split(r"Evaluation score: ([\d.]+)", reply)
            ours = judge_answer(question, truth, split_sections(text).answer).score
            pairs.append((float(theirs), ours or 0.0))
        figures.append(pairs)
    rng, drawn = np.random.default_rng(0), []
    for _ in range(2000):
        picks = rng.integers(len(figures), size=len(figures))
        drawn.append(spearman(*zip(*(pair for n in picks for pair in figures[n]), strict=True)))
    theirs, ours = zip(*(pair for pairs in figures for pair in pairs), strict=True)
    low, high = np.percentile([rho for rho in drawn if rho is not None], [2.5, 97.5])
    print(f"{len(ours)} replies in {len(figures)} figures")
    print(f"Spearman {spearman(theirs, ours):.2f} ({low:.2f} to {high:.2f}, resampling figures)")
    print(f"Mean absolute difference {np.abs(np.subtract(theirs, ours)).mean():.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
