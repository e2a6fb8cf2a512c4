"""Reading a dentist's free-text notes into labels, in English or Chinese.

A note is cut into tokens (`tokens`, with `teeth` and `lexicon`), and those into statements that
each hold some findings and their teeth (`statements`, `senses`). `cues` finds what is denied or
doubted, and `unread` what is not understood. `meaning` gathers the result, and `labels` turns it
into a dataset's labels. docs/notes.md has the rules.
"""

from cuspid.datasets.notes.labels import (
    apply_notes,
    labels_from,
    labels_in,
    meaning_of,
    view_described,
)
from cuspid.datasets.notes.meaning import read_note
from cuspid.datasets.notes.teeth import renumbered

__all__ = [
    "apply_notes",
    "labels_from",
    "labels_in",
    "meaning_of",
    "read_note",
    "renumbered",
    "view_described",
]
