"""JSON inside a reply."""

import json
import re
from itertools import islice
from typing import Any

MAX_TRIES = 4
_OPENING = re.compile(r"""\[\s{0,80}["{\[\]\d]|\{\s{0,80}["}]""")


def json_in(text: str) -> Any:
    """The first list or object in the text. None if there is none, or if it is cut off."""
    for opening in islice(_OPENING.finditer(text), MAX_TRIES):
        try:
            return json.JSONDecoder(strict=False).raw_decode(text, opening.start())[0]
        except RecursionError:
            return None
        except ValueError:
            if re.search(r"""["{]""", opening[0]):  # real JSON; a later bracket is a part of it
                return None
    return None
