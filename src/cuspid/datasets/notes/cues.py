"""Which findings a denial, a doubt, a risk or a plan bears on."""

from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from typing import Literal

from cuspid.datasets.notes.lexicon import conditions_that_are, kinds_of
from cuspid.datasets.notes.senses import has_doubtful_crown, settled
from cuspid.datasets.notes.statements import Statement
from cuspid.datasets.notes.tokens import NoteToken

Stance = Literal["present", "doubted", "denied", "mentioned"]
"""What is only `mentioned`, as a risk, a plan or a past illness, is neither present nor absent."""

_LASTING = {"missing_tooth", "tooth_fracture", "residual_root", "tooth_wear"}
"""These are still there when they are in the past."""
_SPREADING = ("deny", "doubt", "risk", "plan", "past", "weigh")


@dataclass
class Said:
    """One finding of a statement, with the cues that bear on it."""

    token: NoteToken
    cues: list[str] = field(default_factory=list)

    @property
    def stance(self) -> Stance:
        cues, task = set(self.cues), self.token.task
        treatment = task in conditions_that_are("treatments")
        if "weigh" in cues:
            cues.add("plan" if treatment else "doubt")
        if treatment or task in _LASTING:
            cues.discard("past")
        if not treatment:  # "extract retained root 36"
            cues.discard("plan")
        if cues & {"risk", "plan", "past", "ended", "lost", "normal"}:
            return "mentioned"
        if "doubt" in cues or self.cues.count("deny") > 1:
            return "doubted"
        return "denied" if "deny" in cues else "present"


@dataclass
class NoteClause:
    """A statement, with what it says of each finding."""

    statement: Statement
    said: list[Said]
    loose: list[str] = field(default_factory=list)
    """Cues that have no finding in their own statement."""
    leading: list[str] = field(default_factory=list)
    """Cues that stand before its last finding, and may go on into a list."""
    trailing: list[str] = field(default_factory=list)
    """Cues that stand behind its first finding, and may reach back over a list."""
    excepted: set[str] = field(default_factory=set)
    """Teeth that the next statement takes back."""
    tangled: bool = False
    """Whether it cannot be told which of its teeth go with which finding."""

    @property
    def conditions(self) -> list[Said]:
        return [said for said in self.said if said.token.task]

    def add(self, *cues: str) -> None:
        for said in self.said:
            said.cues += cues


def clauses_of(statements: list[Statement]) -> list[NoteClause]:
    joints = [statement.joint for statement in statements[1:]]
    clauses = [
        _clause(statement, explained=joint == "cause")
        for statement, joint in zip_longest(statements, joints)
    ]
    _apply_loose_cues(clauses)
    _spread_forward(clauses)
    _spread_back(clauses)
    for before, clause in pairwise(clauses):
        if clause.statement.joint == "cause" and before.statement.tasks == {"missing_tooth"}:
            clause.add("past")  # "36 extracted because of caries"
    if any(statement.has(["respectively"]) for statement in statements):
        shared = [own for own in clauses if len(own.statement.teeth) > 1 and own.conditions]
        if len({said.token.task for own in shared for said in own.conditions}) > 1:
            for clause in clauses:
                clause.tangled = True
                clause.add("doubt")
    return clauses


def _clause(statement: Statement, *, explained: bool) -> NoteClause:
    """`explained` says that a cause follows, as in "the stain may be due to caries"."""
    tokens = list(settled(statement))
    findings = {token.start for token in statement.findings}
    silent = kinds_of("cues") | {"plain", "grade"}
    said = {
        n: Said(token)
        for n, token in enumerate(tokens)
        if token.start in findings and token.kind not in silent
    }
    clause = NoteClause(statement, list(said.values()))
    for n, token in enumerate(tokens):
        dangles = explained and token.kind in ("deny", "doubt", "doubt_either")
        if dangles and all(own.kind in ("plain", "verb") for own in tokens[n + 1 :]):
            clause.leading.append(token.kind.partition("_")[0])
        elif token.kind in kinds_of("cues") or token.kind == "query":
            _apply_cue(clause, tokens, said, n)
        elif token.kind == "filled" and not any(own.kind == "teeth" for own in tokens[n:]):
            for target in (own for m, own in said.items() if m < n and own.token.task == "caries"):
                target.cues.append("past")
        elif token.task in ("dental_spacing", "tooth_wear") and tokens[n - 1].kind == "healthy":
            said[n].cues.append("normal")  # "normal spacing"
    if statement.either or has_doubtful_crown(statement):
        for target in clause.said:
            if "deny" not in target.cues:
                target.cues.append("doubt")
    return clause


def _apply_cue(
    clause: NoteClause, tokens: list[NoteToken], said: dict[int, Said], place: int
) -> None:
    kind = tokens[place].kind
    cue = "doubt" if kind == "query" else kind.partition("_")[0]
    if kind == "doubt" and clause.leading == ["deny"] and any(n < place for n in said):
        return  # "no stain suggestive of caries"
    targets = _targets(tokens, said, place)
    for target in targets:
        target.cues.append(cue)
    if targets and cue in _SPREADING:
        ahead = targets[-1].token.start > tokens[place].start
        (clause.leading if ahead else clause.trailing).append(cue)
    elif not said and _is_about_a_detail(tokens, place):
        clause.leading.append(cue)  # "no large or small cavities"
    elif not said:
        clause.loose.append(cue)


def _is_about_a_detail(tokens: list[NoteToken], place: int) -> bool:
    """As in "not deep" or "possibly into the pulp"."""
    details = kinds_of("parts") - {"tooth"} | {"grade"}
    forward = tokens[place].kind in ("deny", "doubt", "doubt_either")
    return forward and any(token.kind in details for token in tokens[place + 1 : place + 5])


def _targets(tokens: list[NoteToken], said: dict[int, Said], place: int) -> list[Said]:
    """The findings of its own statement that a cue bears on."""
    kind, later = tokens[place].kind, [own for n, own in said.items() if n > place]
    ahead = _up_to_a_condition(later)
    behind = _up_to_a_condition([own for n, own in reversed(said.items()) if n < place])
    if kind == "risk_anywhere":
        return list(said.values())
    if kind in ("plan", "risk", "weigh"):
        return later
    if kind == "past":
        return ahead
    if kind == "risk_either":  # not the caries of "caries 36 high risk"
        before = next((own for own in reversed(tokens[:place]) if own.kind != "grade"), None)
        return behind if before and before.task else ahead
    if kind.endswith("_after") or kind == "query":
        return behind or ahead
    if kind.endswith("_either") or kind in ("ended", "lost"):
        if any(own.token.task for own in ahead) or _is_about_a_detail(tokens, place):
            return ahead
        return behind + ahead
    if kind == "deny" and place - 1 in said and tokens[-1].kind == "affirm":
        return behind  # "caries no calculus yes"
    if kind == "deny" and ahead and not any(own.token.kind == "fine" for own in later):
        worded = tokens[max(said) - 1].kind in ("doubt", "plain")
        return later if worded else ahead  # "no stain consistent with caries"
    return ahead if ahead or _is_about_a_detail(tokens, place) else behind


def _up_to_a_condition(findings: list[Said]) -> list[Said]:
    """With any repeat of it, as in "no carious cavity"."""
    tasks = [own.token.task for own in findings]
    first = next(filter(None, tasks), None)
    end = next((n for n, task in enumerate(tasks) if task not in (None, first)), len(tasks))
    return findings[:end]


def _apply_loose_cues(clauses: list[NoteClause]) -> None:
    """A statement without a finding speaks of the one before, as in "caries 36, not 37"."""
    before: NoteClause | None = None
    for clause, following in zip_longest(clauses, clauses[1:]):
        statement = clause.statement
        if clause.said:
            before = clause
        elif before and statement.teeth and not statement.borrowed:
            _repeat(before, clause)
        elif (
            following
            and clause.loose == ["doubt"]
            and not statement.has(["teeth"])
            and (before is None or following.statement.link == "with")
        ):
            following.add("doubt")  # "possibly with staining"
            clause.loose, statement.teeth = [], []
        elif before:
            before.add(*(cue for cue in clause.loose if cue in ("doubt", "ended", "lost")))
            only_no = all(own.kind in ("deny", "deny_after", "verb") for own in statement.tokens)
            if clause.loose == ["deny"] and only_no and _is_bare(before) and not before.leading:
                before.said[-1].cues = ["deny"]  # "caries? no"
            clause.loose, statement.teeth = [], []


def _repeat(before: NoteClause, clause: NoteClause) -> None:
    """Say the earlier findings of these teeth too, or the opposite of them."""
    statement, cues = clause.statement, clause.loose
    if statement.link == "except":
        before.excepted |= {fdi for token in statement.teeth for fdi in token.teeth}
        cues = [] if any("deny" in said.cues for said in before.said) else ["deny"]
    elif "doubt" in cues and statement.link == "and" and statement.tokens[-1].kind != "teeth":
        before.add("doubt")  # "caries on 36 and 37?"
    elif cues != ["deny"] and "doubt" not in cues and not statement.affirms:
        return
    elif cues == ["deny"] and statement.has(["deny_after"]):
        return  # "caries 36, 38 not seen"
    clause.said = [Said(said.token, list(cues)) for said in before.conditions]
    clause.loose = []


def _opens_with_teeth(statement: Statement) -> bool:
    return statement.teeth_first and not statement.borrowed


def _is_sentence(clause: NoteClause) -> bool:
    """Whether it starts afresh, as "the gums are red" and "36 has caries" do."""
    statement = clause.statement
    first = clause.said[0].token.start if clause.said else statement.tokens[-1].end
    verb_first = any(
        own.kind in ("verb", "affirm") and own.start < first for own in statement.tokens
    )
    return (
        verb_first or _opens_with_teeth(statement) or statement.has(["affirm", "healthy", "fine"])
    )


def _is_bare(clause: NoteClause) -> bool:
    """A name in a list, with no teeth, place, grade or verb of its own."""
    extra = kinds_of("regions") | {"teeth", "grade", "verb", "affirm", "healthy", "fine"}
    return not clause.statement.has(extra)


def _closing_links(clauses: list[NoteClause]) -> list[str]:
    """For each clause, the "and" or "or" that ends the list that it is in; blank if none does."""
    closing, links = "", []
    for clause in reversed(clauses):
        link = clause.statement.link
        if _is_sentence(clause) or clause.leading or link not in ("comma", "and", "or"):
            closing = ""
        elif link != "comma" and closing != "or":
            closing = link
        links.append(closing)
        if closing == "and" and not _is_bare(clause):
            closing = ""
    return links[::-1]


def _spread_forward(clauses: list[NoteClause]) -> None:
    """Let "no A, B or C" deny all three."""
    carried: list[str] = []
    for (before, clause), closing in zip(
        pairwise(clauses), _closing_links(clauses)[1:], strict=True
    ):
        carried = before.leading or carried
        cues = [] if clause.leading else _carried(carried, before, clause, closing)
        if not clause.trailing or "deny" not in cues:
            clause.add(*cues)
        carried = carried if cues else []


def _carried(cues: list[str], before: NoteClause, clause: NoteClause, closing: str) -> list[str]:
    statement = clause.statement
    if statement.joint in ("or", "cause", "relative") and not _opens_with_teeth(statement):
        return cues if statement.joint != "relative" or cues == ["deny"] else []
    both_placed = statement.has(["teeth"]) and before.statement.has(["teeth"])
    if not cues or both_placed or _is_sentence(clause) or statement.link not in ("comma", "and"):
        return []
    if closing == "or" or statement.joint == "listing":
        return cues
    if statement.has(["grade", "everywhere"]):
        return []
    unclear = ["doubt"] if "deny" in cues else []  # "no caries, calculus" can be read either way
    if statement.link == "and":
        if not statement.has(["verb"]):
            return cues
        return [] if before.statement.tokens[-1].kind == "verb" else unclear
    if closing and _is_bare(clause):
        return cues
    return unclear if _is_bare(clause) and before.conditions else []


def _spread_back(clauses: list[NoteClause]) -> None:
    """Let "A and B not seen" deny both, and "A or B" doubt both."""
    reaching: list[str] = []
    for clause, before in pairwise(reversed(clauses)):
        link = clause.statement.link
        cued = any(said.cues for said in before.said)
        seen = clause.said and all(said.stance in ("present", "doubted") for said in clause.said)
        if link == "or" and before.said and seen and not cued:
            before.add("doubt")
            clause.add("doubt")
        if link in ("and", "or"):
            reaching = clause.trailing or reaching
        if link not in ("comma", "and", "or") or cued or not _is_bare(before):
            reaching = []
        before.add(*reaching)
