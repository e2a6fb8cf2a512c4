#!/usr/bin/env bash
# Turns the public training sets into a leak-free corpus for every training stage, and benchmarks.
# Usage: scripts/build_corpus.sh DATA_FOLDER WORK_FOLDER
set -euo pipefail
data=$1 work=$2

bash "$(dirname "$0")/import_public_sets.sh" "$data" "$work/sets"
against=(--against "$data/metadent" --against "$data/dentvlm")
cuspid data split "$work/sets" --out "$work/split" --val 0 --test 0.1 "${against[@]}"
cuspid data build "$work/split" --out "$work/corpus" --number-teeth "${@:3}"
cuspid data export "$work/corpus" --format sharegpt --family qwen2.5-vl --out "$work/sharegpt"
for format in dentvlm metadent mmoral; do
    cuspid data export "$work/corpus" --format $format --split test --out "$work/$format"
done
