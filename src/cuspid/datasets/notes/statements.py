"""Grouping a note's tokens into statements, so that each finding has its own teeth."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby, pairwise

from cuspid.datasets.notes.lexicon import Sense, conditions_that_are, kinds_of
from cuspid.datasets.notes.tokens import NoteToken

MAX_PHRASE = 150
"""Words and teeth with no comma or other link between them. A longer phrase is not read."""

_TOPICS = frozenset({"midline", "overbite", "overjet"})
"""Parts that are named only to say something of them."""
_OF_THE_GUMS = {"gingivitis", "gingival_swelling", "gingival_recession"}
_ALIKE = {"listing": "and", "cause": "with", "relative": "with"}
_SILENT = ("plain", "verb")
_LIST_LINKS = ("and", "or")
_LINK_STRENGTHS = {"stop": 0, "comma": 1, "and": 2, "or": 2, "with": 2}


@dataclass
class Statement:
    """Findings that are said of the same teeth."""

    joint: str
    """What joins it to the statement before: a kind under `links`, `comma`, or `none`."""
    tokens: list[NoteToken]
    teeth: list[NoteToken] = field(init=False)
    """Its own, and then those that it is given."""
    findings: list[NoteToken] = field(init=False)
    kinds: frozenset[str] = field(init=False)
    tasks: frozenset[str] = field(init=False)
    borrowed: bool = False
    """Whether its teeth are those of a neighbouring finding."""
    either: bool = False
    """Whether its teeth are alternatives: "36 or 37"."""

    def __post_init__(self) -> None:
        self.teeth = [token for token in self.tokens if token.kind == "teeth"]
        self.findings = [token for token in self.tokens if _is_finding(token)]
        self.kinds = frozenset(token.kind for token in self.tokens)
        self.tasks = frozenset(token.task for token in self.findings if token.task)

    @property
    def link(self) -> str:
        """The joint, with those that work alike under one name."""
        return _ALIKE.get(self.joint, self.joint)

    def has(self, kinds: Iterable[str]) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def teeth_first(self) -> bool:
        return bool(self.teeth and self.findings) and self.teeth[0].start < self.findings[0].start

    @property
    def affirms(self) -> bool:
        """As the last part of "no caries on 36, present on 37" does."""
        return bool(self.tokens) and self.tokens[0].kind in ("affirm", "verb")

    @property
    def has_cue(self) -> bool:
        return self.has(kinds_of("cues") - {"plan"}) or self.has(["query"])


@cache
def _finding_kinds() -> frozenset[str]:
    return kinds_of("findings") | _TOPICS | {"unknown"}


def _is_finding(token: NoteToken) -> bool:
    return token.kind in _finding_kinds() or bool(token.task or token.sense.alone)


def _is_vague(token: NoteToken) -> bool:
    return not token.task and token.kind not in ("healthy", "fine", "other")


def statements_in(tokens: list[NoteToken]) -> list[Statement]:
    phrases = list(_phrases(tokens))
    statements = []
    for place, phrase in enumerate(phrases):
        own = _without_neighbours(phrase.link, _in_context(phrase, phrases, place))
        for number, part in enumerate(_parts(own)):
            statements.append(Statement("none" if number else phrase.joint, part))
    statements = _with_lists_joined(statements)
    _share_teeth(statements)
    return statements


def _phrases(tokens: list[NoteToken]) -> Iterator[Statement]:
    """Between links. Of several links in a row, as in ", and", the last counts, or a full stop."""
    joint, own = "stop", list[NoteToken]()
    links = (kinds_of("links") | {"comma"}) - {"beside_after"}
    for place, token in enumerate(tokens):
        kind = token.kind
        if kind == "between" and own and own[-1].kind == "teeth":  # "missing 35 between 34 and 36"
            kind = "beside"
        elif kind not in links:
            own.append(token)
            following = tokens[place + 1 : place + 2]
            asked = kind == "query" and any(map(_is_finding, own[-MAX_PHRASE:]))
            if not (asked and any(map(_is_finding, following))):
                continue
            kind = "comma"  # "Caries? Filling on 36"
        if own:
            yield _phrase(joint, own)
        if own or joint != "stop" or kind in ("except", "beside"):
            joint, own = kind, []
    if own:
        yield _phrase(joint, own)


def _phrase(joint: str, tokens: list[NoteToken]) -> Statement:
    if len(tokens) > MAX_PHRASE:
        tokens = [NoteToken(Sense("unknown"), tokens[0].start, tokens[-1].end)]
    return Statement(joint, tokens)


def _in_context(phrase: Statement, phrases: list[Statement], place: int) -> list[NoteToken]:
    """Settle words such as "swollen" by the part that is named in their phrase, or else nearby."""
    sources = [phrase]
    if place + 1 < len(phrases) and phrases[place + 1].link == "and":
        sources.append(phrases[place + 1])
    for earlier in range(place, max(place - 3, 0), -1):
        if phrases[earlier].link == "stop" or phrases[earlier].teeth:
            break
        sources.append(phrases[earlier - 1])
    parts = next(filter(None, map(_parts_named, sources)), set())
    near = parts | phrase.kinds
    tokens = []
    for token in phrase.tokens:
        rule = next((rule for rule in token.sense.contexts if rule.near & near), None)
        tokens.append(replace(token, sense=rule.means) if rule else token)
    return tokens


def _parts_named(phrase: Statement) -> set[str]:
    parts = set(phrase.kinds) & kinds_of("parts") - {"tooth"}
    return parts | {"gums"} if phrase.tasks & _OF_THE_GUMS else parts


def _without_neighbours(link: str, tokens: list[NoteToken]) -> list[NoteToken]:
    """Drop the 35 of "靠近35的36龋坏" and of "与35相邻的36龋坏": it only says where 36 is."""
    kinds = [token.kind for token in tokens]
    if "beside_after" in kinds:
        end = kinds.index("beside_after")
        if "teeth" in kinds[end:] and not any(map(_is_finding, tokens[:end])):
            return tokens[end:]
        if end and kinds[end - 1] == "teeth" and not any(map(_is_finding, tokens[: end - 1])):
            return [] if not any(map(_is_finding, tokens)) else tokens[end:]
    if link == "beside" and kinds[:3] == ["teeth", "plain", "teeth"]:
        return tokens[2:]
    return tokens


def _parts(tokens: list[NoteToken]) -> Iterator[list[NoteToken]]:
    """Cut a phrase such as "36 caries 46 filling" between its pairs of teeth and findings."""
    start = 0
    for end in [*sorted({*_cuts_between_pairs(tokens), *_cuts_at_cues(tokens)}), len(tokens)]:
        yield tokens[start:end]
        start = end


def _cuts_between_pairs(tokens: list[NoteToken]) -> Iterator[int]:
    places = [n for n, token in enumerate(tokens) if token.kind == "teeth" or _is_finding(token)]
    runs = [list(run) for _, run in groupby(places, lambda n: tokens[n].kind == "teeth")]
    if len(runs) < 3:
        return
    teeth_first = tokens[runs[0][0]].kind == "teeth"
    turn = len(runs)
    if len(runs) % 2:  # the order turns round, as in "36 caries missing 46", or one is left over
        turn, last = _turning_point(tokens, runs)
        if turn < len(runs):
            yield _cut(tokens, runs[turn][last], runs[turn][last + 1], teeth_first=False)
        elif not teeth_first and len(runs) > 3 and tokens[runs[-1][-1]].task:
            # "filling 36 no caries 37 caries": the last teeth go with what follows them
            yield _cut(tokens, runs[-3][-1], runs[-2][0], teeth_first=True)
    for n in range(2, min(turn, len(runs) - 1), 2):
        yield _cut(tokens, runs[n - 1][-1], runs[n][0], teeth_first=teeth_first)
    for n in range(turn + 2, len(runs) - 1, 2):
        yield _cut(tokens, runs[n - 1][-1], runs[n][0], teeth_first=not teeth_first)


def _turning_point(tokens: list[NoteToken], runs: list[list[int]]) -> tuple[int, int]:
    """The run that two pairs share, and the place in it where the first pair ends."""
    for turn in range(1, len(runs), 2):
        firm = [
            place
            for place, n in enumerate(runs[turn])
            if tokens[n].kind == "teeth" or tokens[n].sense.alone or not _is_vague(tokens[n])
        ]
        ends_vaguely = all(_is_vague(tokens[n]) and not tokens[n].sense.alone for n in runs[-1])
        if len(firm) > 1 and not (ends_vaguely and tokens[runs[turn][0]].kind == "teeth"):
            return turn, firm[-2]
    return len(runs), 0


def _cut(tokens: list[NoteToken], last: int, first: int, *, teeth_first: bool) -> int:
    """Between two pairs: after the cues that look back, and before those that look ahead."""
    cut = last + 1
    for n in range(last + 1, first):
        kind = tokens[n].kind
        either = kind.endswith("_either") or kind in ("ended", "lost")
        if kind == "query" or kind.endswith("_after") or (either and teeth_first):
            cut = n + 1
    return cut


def _cuts_at_cues(tokens: list[NoteToken]) -> Iterator[int]:
    """Between the teeth of "caries 36 not 37" and "caries 36 possibly 37"."""
    telling = [(n, token) for n, token in enumerate(tokens) if token.kind not in _SILENT]
    for (_, before), (n, cue), (_, after) in zip(telling, telling[1:], telling[2:], strict=False):
        if before.kind == after.kind == "teeth" and cue.kind in ("deny", "doubt", "doubt_either"):
            yield n


def _is_bare_list(statement: Statement) -> bool:
    return bool(statement.teeth) and not statement.findings


def _with_lists_joined(statements: list[Statement]) -> list[Statement]:
    """Teeth that stand alone join the list that they go on, or the one that they begin."""
    joined: list[Statement] = []
    waiting: list[Statement] = []
    for statement in [*statements, Statement("stop", [])]:
        before = next((own for own in reversed(joined[-4:]) if own.findings or own.teeth), None)
        opens = before is None and statement.link != "except"  # "neither 36 nor 37 has caries"
        affirms = before and before.has_cue and statement.affirms
        if _is_bare_list(statement) and (opens or not (statement.has_cue or affirms)):
            waiting.append(statement)
            continue
        ahead = _count_ahead(before, waiting, statement)
        behind, leading = waiting[: len(waiting) - ahead], waiting[len(waiting) - ahead :]
        joined += _continued(before, behind)
        if leading:
            either = any(own.link == "or" for own in [*leading[1:], statement])
            tokens = [token for own in [*leading, statement] for token in own.tokens]
            statement = Statement(leading[0].joint, tokens, either=either)
        joined.append(statement)
        waiting = []
    return [statement for statement in joined if statement.tokens]


def _count_ahead(before: Statement | None, waiting: list[Statement], after: Statement) -> int:
    """How many of the bare teeth go with the statement after them. The weakest link decides."""
    takes = after.teeth_first or _is_bare_list(after) or (after.findings and not after.teeth)
    if not (waiting and takes) or after.link in ("beside", "except", "none"):
        return 0
    links = [own.link for own in (*waiting, after)]
    if links[0] == "beside" and after.joint == "relative":  # "against 37, which has caries"
        return len(waiting)
    if before is None or (before.teeth_first and links[0] in ("stop", "comma", "and")):
        stops = [n for n, link in enumerate(links) if link == "stop"]
        return len(waiting) - stops[-1] if before and stops else len(waiting)
    strengths = [_LINK_STRENGTHS.get(link, 3) for link in links]
    if not (after.teeth or links[0] == "stop") or (_is_bare_list(after) and links[0] != "stop"):
        return 0
    if not before.teeth and links[0] != "stop":
        strengths[0] = 3
    weakest = max(n for n, strength in enumerate(strengths) if strength == min(strengths))
    return len(waiting) - weakest


def _continued(before: Statement | None, lists: list[Statement]) -> Iterator[Statement]:
    """Add the teeth to the statement before. Yields those that cannot be added."""
    beside = False
    for own in lists:
        beside = own.link == "beside" or (beside and own.link != "stop")
        if beside and before:
            continue
        if before is None or own.link == "except":
            before = own
            yield own
        else:
            before.teeth += own.teeth
            before.either |= own.link == "or"


def _share_teeth(statements: list[Statement]) -> None:
    """Give a finding without a place the teeth of the one that it is listed with."""
    for statement, following in pairwise(statements):
        explains = following.tokens[0].kind in ("doubt", "doubt_either") or not statement.tasks
        goes_on = following.link == "with" or following.has(["follows"])
        if statement.teeth_first or goes_on or explains:
            _lend(statement, following, following.link, forward=True)
    for source, statement in pairwise(reversed(statements)):
        if not source.teeth_first or source.link == "with":
            listed = source.link != "comma" or source.borrowed
            if (listed and not statement.has(["deny", "deny_after"])) or source.link == "or":
                _lend(source, statement, source.link, forward=False)
    for statement, following in pairwise(statements):
        adds = following.tasks and following.tasks <= conditions_that_are("treatments")
        described = following.tasks and statement.tasks & conditions_that_are("treatments")
        if following.link in ("with", "or") or (following.link == "and" and (adds or described)):
            _lend(statement, following, following.link, forward=True)


def _lend(source: Statement, taker: Statement, link: str, *, forward: bool) -> None:
    if taker.teeth or not source.teeth or taker.has(kinds_of("regions") | {"soft_tissue"}):
        return
    if link not in ("comma", "with", *_LIST_LINKS) and not taker.has(["follows"]):
        return
    general = conditions_that_are("whole_mouth") | conditions_that_are("widespread")
    if link == "comma" and taker.tasks & general and not (source.tasks and source.tasks <= general):
        return
    if link != "with" and taker.tasks & conditions_that_are("whole_mouth"):
        of_the_gums = forward and link in _LIST_LINKS and taker.has(["gums"])
        if not (source.tasks & general or of_the_gums):
            return
    tasks = (source.tasks | taker.tasks) - conditions_that_are("treatments") - general
    if link != "with" and "missing_tooth" in tasks and len(tasks) > 1 and link != "or":
        return
    taker.teeth, taker.either, taker.borrowed = list(source.teeth), source.either, True
