"""How often a reader study's 95% intervals cover the truth, over many simulated studies.

Usage: python perf/study_coverage.py [--studies 400] [SCENARIO...]
"""

import argparse
import sys
from collections import defaultdict
from statistics import fmean

from cuspid.studies.analysis import analyse
from cuspid.studies.known import true_values
from cuspid.studies.population import Effects
from cuspid.studies.simulation import Simulation, Simulator

SCENARIOS = {
    "paper": Simulation(),
    "like-readers": Simulation(effects=Effects(reader_spread=0), seed=1),
    "unlike-readers": Simulation(effects=Effects(reader_spread=2, case_spread=1.5), seed=2),
    "small": Simulation(juniors=5, seniors=4, items=300, seed=3),
}
ACCEPTED_COVERAGE = (0.93, 0.98)
"""For each measure of the scenario `paper`."""


def measure(simulation: Simulation, studies: int) -> dict[str, tuple[float, float]]:
    """By measure: the coverage, and the mean error in units of the interval's half-width."""
    known, simulator = true_values(simulation, 500_000), Simulator(simulation)
    covered, errors = defaultdict(list), defaultdict(list)
    for _ in range(studies):
        for key, estimate in analyse(simulator.draw()).items():
            if key in known and estimate.low is not None and estimate.high is not None:
                name = key.measure + (f" by {key.by}" if key.by else "")
                covered[name].append(estimate.low <= known[key] <= estimate.high)
                errors[name].append(
                    (estimate.value - known[key], (estimate.high - estimate.low) / 2)
                )
    return {
        name: (fmean(own), sum(e for e, _ in errors[name]) / sum(w for _, w in errors[name]))
        for name, own in sorted(covered.items())
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=["paper"], help=", ".join(SCENARIOS))
    parser.add_argument("--studies", type=int, default=400)
    options = parser.parse_args()
    missed, (least, most) = False, ACCEPTED_COVERAGE
    for scenario in options.scenarios:
        print(f"\n{scenario}: {options.studies} simulated studies")
        for name, (coverage, bias) in measure(SCENARIOS[scenario], options.studies).items():
            print(f"  {name:28} covers {coverage:.1%}, bias {bias:+.2f} half-widths", flush=True)
            missed |= scenario == "paper" and not least <= coverage <= most
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
