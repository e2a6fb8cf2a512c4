"""The table of notes in `fixtures/notes.txt`, and a note's reading in the table's own form."""

from pathlib import Path

from cuspid.datasets.notes import read_note

TABLE = Path(__file__).parent / "fixtures" / "notes.txt"
SHORT_NAMES = {
    "missing_tooth": "missing",
    "fillings": "filling",
    "prosthetic_crown": "crown",
    "prosthetic_bridge": "bridge",
    "root_canal_therapy": "rct",
    "apical_periodontitis": "apical",
    "impacted_tooth": "impacted",
    "residual_root": "root",
    "tooth_fracture": "fracture",
    "tooth_wear": "wear",
    "tooth_discoloration": "stain",
    "dental_plaque": "plaque",
    "dental_crowding": "crowding",
    "dental_spacing": "spacing",
    "gingival_recession": "recession",
    "gingival_swelling": "swelling",
    "wedge_shaped_defect": "wedge",
    "veneer_or_inlay": "veneer",
    "removable_denture": "denture",
    "orthodontic_brace": "braces",
    "invisible_orthodontic_attachment": "aligner",
    "angles_classification": "angle",
}


def rows_of(path=TABLE):
    """Each note with its notation and its expected reading."""
    notation = "fdi"
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("notation:"):
            notation = line.split()[1]
        elif " => " in line and not line.startswith("//"):
            note, expected = line.split(" => ")
            yield note.replace("\\n", "\n"), notation, spelled_out(expected)


def spelled_out(expected):
    """ "caries 36 37?, plaque" as {"caries 36", "caries 37?", "plaque"}."""
    parts = (part.split() for part in expected.split(", ") if part != "nothing")
    return {f"{name} {tooth}".strip() for name, *teeth in parts for tooth in teeth or [""]}


def reading_of(note, notation):
    meaning, found = read_note(note, notation), set()
    for finding in meaning.findings:
        if finding.stance in ("present", "doubted"):
            name = SHORT_NAMES.get(finding.condition, finding.condition)
            words = " ".join(filter(None, [name, finding.tooth, finding.answer]))
            found.add(words + ("?" if finding.stance == "doubted" else ""))
    if meaning.healthy:
        found.add("healthy")
    return found | {f"unread {part.reason}" for part in meaning.unread}
