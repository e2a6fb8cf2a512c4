"""Reply parsing takes time linear in the reply's length, on prose and on hostile repetition.

Usage: python perf/parsing_speed.py
"""

import sys
import timeit

from cuspid.vlm.parsing.answers import parse_answer
from cuspid.vlm.parsing.options import parse_option
from cuspid.vlm.parsing.places import regions_in
from cuspid.vlm.parsing.shapes import shapes_in

LIMIT = 15
"""For ten times the length; quadratic time would give 100."""
UNITS = [
    "There is no caries on 36, but the upper left molars may be decayed. ",
    "未见龋坏，左下后牙区",
    *(" ", "a", "1", "\n", ",", "(", "[1,", "<think>", '{"answer": "', "answer is ", "no ", "36 "),
    *("class ", "upper ", "caries ", "无法", "x='1' ", "[1,2,3,4]", "(a) ", "universal "),
]
TASKS = ("caries", "angles_classification", "midline_deviation", "facial_profile", "tooth_count")


def seconds(reply: str) -> float:
    def parse() -> None:
        for task in TASKS:
            parse_answer(reply, task)
        parse_option(reply, {"A": "Caries", "B": "Implant"})
        regions_in(reply, "caries")
        shapes_in(reply)

    return min(timeit.repeat(parse, number=1, repeat=2))


if __name__ == "__main__":
    replies = {unit: "so " + unit * (3000 // len(unit)) for unit in UNITS}
    ratios = {unit: seconds(text + text[3:] * 9) / seconds(text) for unit, text in replies.items()}
    worst = max(ratios, key=ratios.__getitem__)
    print(f"Ten times the length takes at most {ratios[worst]:.1f} times as long, for {worst!r}")
    sys.exit(ratios[worst] > LIMIT)
