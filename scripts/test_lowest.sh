#!/usr/bin/env bash
# Install the lowest versions that pyproject.toml allows for the base package, and run the tests
# that need no extra. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

venv=${LOWEST_VENV:-.venv-lowest}
python3 -m venv --clear "$venv"
"$venv/bin/pip" install -q uv
install=("$venv/bin/uv" pip install -q --python "$venv/bin/python" --only-binary :all:)

"${install[@]}" --resolution lowest-direct -r pyproject.toml
"$venv/bin/pip" freeze >"$venv/lowest.txt"
"${install[@]}" --constraint "$venv/lowest.txt" -e ".[test-base]"

PYTHONPATH=tests exec "$venv/bin/pytest" -p without_extras "$@"
