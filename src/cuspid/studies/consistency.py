"""Self-consistency and group consistency, as note 4 of the DentVLM supplement defines them."""

from collections.abc import Iterator

import numpy as np

from cuspid.stats.multireader import Array, ReaderEstimate
from cuspid.studies.readings import Entries, Key, Readings, matching, sizes_of


def consistency(arm: str, first: Readings, repeats: Readings) -> Entries:
    """Of the answers, or in the rating arm of the marks on each dimension."""
    earlier, later = matching(first.reader_item, repeats.reader_item)
    before, after = first.where(earlier), repeats.where(later)
    for (dimension, one), (_, two) in zip(_given(arm, before), _given(arm, after), strict=True):
        key = Key("self_consistency", arm, dimension=dimension)
        yield from _with_self(
            key, before, _row_means(np.where(np.isnan(one + two), np.nan, one == two))
        )
    common = first.where(sizes_of(first.level_item) > 1)
    parity = first.layout.number_of_reader[common.reader] % 2
    # Imported answers may mix the two groups on an item.
    unmixed = sizes_of(common.level_item * 2 + parity) == sizes_of(common.level_item)
    groups = [("", "", np.ones(len(common), bool))]
    groups += [("parity", name, unmixed & (parity == n)) for n, name in enumerate(("odd", "even"))]
    for dimension, given in _given(arm, common):
        shares = np.array([_with_commonest(common.level_item, column) for column in given.T]).T
        for by, group, chosen in groups:
            for level, mean in common.means(_row_means(shares), common.weight * chosen).items():
                key = Key("group_consistency", arm, level, by, group, dimension=dimension)
                yield key, mean.estimate("share")


def _given(arm: str, own: Readings) -> Iterator[tuple[str, Array]]:
    """What is compared: a column of answers, or for each dimension a column per model."""
    if arm == "rating":
        for place, dimension in enumerate(own.layout.design.dimensions):
            yield dimension.name, own.marks[:, :, place]
    else:
        yield "", own.answer[:, None].astype(float)


def _row_means(table: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(table, 1) / (~np.isnan(table)).sum(1))


def _with_self(key: Key, pairs: Readings, alike: Array) -> Entries:
    """Each reader's share of repeats that are answered alike, and the mean of those shares."""
    layout, known = pairs.layout, ~np.isnan(alike)
    pairs, alike = pairs.where(known), alike[known]
    for level, mean in pairs.means(alike, 1 / sizes_of(pairs.reader)).items():
        yield key._replace(level=level), mean.estimate("share", of_readers=True)
    for reader in np.unique(pairs.reader):
        own, level = alike[pairs.reader == reader], layout.levels[layout.level_of_reader[reader]]
        named = key._replace(level=level, by="reader", group=layout.readers[reader])
        yield named, ReaderEstimate(float(own.mean()), readings=len(own), readers=1)


def _with_commonest(groups: Array, given: Array) -> Array:
    """Whether each row gives its group's commonest value; tied values share the credit.

    The mean over a group is then the share that gives its commonest value.
    """
    credit = np.full(len(given), np.nan)
    rows = np.flatnonzero(~np.isnan(given))
    rows = rows[sizes_of(groups[rows]) > 1]
    group = np.unique(groups[rows], return_inverse=True)[1]
    value = np.unique(given[rows], return_inverse=True)[1]
    votes = sizes_of(group * len(rows) + value)
    most = np.zeros(len(rows), int)
    np.maximum.at(most, group, votes)
    wins = votes == most[group]
    credit[rows] = wins * most[group] / np.bincount(group, wins)[group]
    return credit
