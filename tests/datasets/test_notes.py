import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuspid.datasets.format import Item, Note
from cuspid.datasets.importers.names import ClassNames
from cuspid.datasets.notes import apply_notes, read_note, renumbered, view_described
from cuspid.datasets.notes.lexicon import kinds_of, packaged
from cuspid.dental.conditions import conditions
from cuspid.dental.teeth import PERMANENT, PRIMARY, to_notation
from note_table import reading_of, rows_of

ROWS = list(rows_of())
PIECES = sorted({word for note, _, _ in ROWS for word in note.split()})
NAMES = {"caries": "caries", "missing": "missing", "composite": "filling", "RCT": "rct"}
NAMES |= {"龋坏": "caries", "残根": "root", "PFM": "crown", "impacted": "impacted"}


def labelled(*notes, notation=None, **fields):
    item = Item(image="a", width=9, height=9, notes=[Note(text=text) for text in notes], **fields)
    return item, apply_notes(item, ClassNames(notation))


def test_every_note_of_the_table_means_what_it_should():
    readings = [(note, reading_of(note, notation), expected) for note, notation, expected in ROWS]
    assert len(readings) > 200
    assert [reading for reading in readings if reading[1] != reading[2]] == []


def test_every_condition_is_read_by_its_own_names():
    for task, known in conditions().items():
        if known.kind == "yes_no" and task != "normality":
            for name in (known.en, known.zh):
                assert [own.condition for own in read_note(name).findings] == [task], name


def test_the_shorthand_names_only_conditions_and_kinds_that_exist():
    shorthand = packaged("shorthand.yaml")
    kinds = set().union(*map(kinds_of, packaged("words.yaml")))
    rules = shorthand["in_context"] + shorthand["alone"]
    named = {rule[key] for rule in rules for key in ("means", "otherwise")}
    named |= {*shorthand["conditions"], *shorthand["overrides"].values()}
    named |= {*shorthand["treatments"], *shorthand["whole_mouth"], *shorthand["widespread"]}
    assert named - kinds - conditions().keys() == set()


@given(
    st.lists(st.tuples(st.sampled_from(list(NAMES)), st.sampled_from(PERMANENT)), min_size=1),
    st.sampled_from(["{name} {tooth}", "{tooth} {name}", "{name} on {tooth}", "{tooth}: {name}"]),
    st.sampled_from([" ", ", ", "; ", " and ", "\n", "，"]),
    st.sampled_from(["fdi", "universal", "palmer"]),
)
def test_each_condition_keeps_its_own_tooth(pairs, form, separator, notation):
    note = separator.join(
        form.format(name=name, tooth=to_notation(tooth, notation)) for name, tooth in pairs
    )
    assert reading_of(note, notation) == {f"{NAMES[name]} {tooth}" for name, tooth in pairs}


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=9).map(" ".join),
    st.booleans(),
    st.sampled_from(["fdi", "universal", "palmer"]),
)
def test_any_note_is_read_or_reported_and_doubt_is_never_lost(text, unsure, notation):
    item = Item(image="a", width=9, height=9, notes=[Note(text=text, uncertain=unsure)])
    unread = apply_notes(item, ClassNames(notation))
    assert bool(unread) != bool(item.absent)
    assert all(a.uncertain >= unsure and a.condition not in item.absent for a in item.labels)
    assert all(part.hint("zh", notation) for part in read_note(text, notation).unread)


@given(st.sampled_from(PERMANENT + PRIMARY), st.sampled_from(["universal", "palmer"]))
def test_a_tooth_survives_a_change_of_notation(tooth, notation):
    note = f"Caries on #{tooth}, 3 mm deep"
    assert renumbered(renumbered(note, "fdi", notation), notation, "fdi") == note


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        (
            "Probability 0.45, confidence: 85. SNA is 82, ANB 3.6; 12 of 32 teeth",
            "fdi",
            "universal",
        ),
        ("Brush for 45 seconds at 12:45. 概率0.85，共28颗牙", "fdi", "palmer"),
        ("Answer in 20 words, with 3 options. Is B or C right?", "universal", "fdi"),
    ],
)
def test_other_numbers_are_never_renumbered(text, source, target):
    assert renumbered(text, source, target) == text


def test_notes_in_another_notation_are_stored_in_fdi():
    item, _ = labelled("#14MO caries", description="Crowns on #8-9", notation="universal")
    assert [(a.condition, a.tooth) for a in item.labels] == [
        ("caries", "26"),
        ("prosthetic_crown", "11"),
        ("prosthetic_crown", "21"),
    ]
    assert (item.notes[0].text, item.description) == ("#26 MO caries", "Crowns on #11, #21")


def test_the_overall_description_counts():
    item, _ = labelled("caries 36", description="Upper front teeth. Braces, and caries on 46")
    found = [(a.condition, a.tooth) for a in item.labels]
    assert found == [("caries", "36"), ("orthodontic_brace", None), ("caries", "46")]
    assert "calculus" in item.absent

    item, unread = labelled(description="Frontal view. The front teeth look moth-eaten")
    assert (item.absent, unread) == ([], [item.description])


def test_a_risk_is_not_absent_and_a_denial_is():
    item, _ = labelled("caries risk high", "no impacted teeth", "no implant at 36")
    assert not item.labels
    assert {"caries", "impacted_tooth", "implant"} & {*item.absent} == {"impacted_tooth"}


@pytest.mark.parametrize(
    ("note", "notation", "lang", "hint"),
    [
        ("caires 36", "fdi", "en", "Did you mean “caries”?"),
        ("#19", "universal", "en", "such as “caries on #19”"),
        ("caries #3", "fdi", "en", "“#3” is no tooth in FDI notation"),
        ("36黑点", "fdi", "zh", "“黑点”可能对应多种病症"),
    ],
)
def test_a_hint_says_what_would_work(note, notation, lang, hint):
    assert hint in read_note(note, notation).unread[0].hint(lang, notation)


@pytest.mark.parametrize(
    ("description", "view"),
    [
        ("Frontal view", "front"),
        ("Upper arch, occlusal view", "upper"),
        ("下颌𬌗面观", "lower"),
        ("A panoramic radiograph", "panoramic"),
        ("Periapical lesion on a lateral incisor", "photo"),
        ("Right lateral view, occlusal caries on an upper molar", "photo"),
    ],
)
def test_a_view_is_taken_only_from_words_for_a_view(description, view):
    assert view_described(description) == view
