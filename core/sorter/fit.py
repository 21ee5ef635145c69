"""The shipped ranker adapted and calibrated to one mailbox, by a replay of its latest lessons."""

from typing import NamedTuple

import numpy as np

from mailcubby.core.sorter.arrays import Flags, Floats, Ints
from mailcubby.core.sorter.ranker import shares, shipped_ranker
from mailcubby.core.sorter.regression import regress
from mailcubby.core.sorter.replay import Replay
from mailcubby.core.sorter.signals import Candidates

# How firmly each weight is held at 0: those of the signals, and those of the shipped score and a constant.
_SIGNAL_PRIOR = 100
_SCORE_PRIOR = 5
_CALIBRATION_PRIOR = np.array([10, 10], np.float32)
_RECORD_PRIOR = 5
_MODESTY = 0.5  # log odds shrink by this share of the replay's error rate
_SHIPPED_SAY = 0.4  # in the confidence
_ODDS_SCALE = 3  # brings log odds to about the size of a standardised signal
_FAMILIARITY_SLACK = 0.3  # in log odds


class Fit(NamedTuple):
    """Corrections to the shipped scores. The defaults are no correction."""

    weights: Floats | None = None  # (signal)
    slope: float = 1.0
    constant: float = 0.0
    modesty: float = 0.0  # the share by which log odds shrink
    calibration: tuple[float, float] = (1.0, 0.0)  # the slope and constant for the best guess's log odds
    # How much more often than expected each folder was right, then 0.
    records: Floats = np.zeros(1, np.float32)

    def adapt(self, signals: Floats, shipped: Floats) -> Floats:
        """The log odds of each candidate against "none of these"."""
        return (
            shipped if self.weights is None else self.slope * shipped + self.weights @ signals + self.constant
        )


class Ranking(NamedTuple):
    """For each message."""

    scores: Floats  # (message, candidate), adapted; minus infinity where there is no folder
    best: Ints  # a candidate
    folder: Ints
    against: Floats  # the score of all the other candidates and "none of these" together
    odds: Floats  # the calibrated log odds that the best is right


def fit(replayed: Replay, truth: Ints) -> Fit:
    """Learn from the outcomes of the replay, whose lessons went to the folders in `truth`."""
    (folders, names, signals), shipped = replayed.found, replayed.scores
    ranker, is_right = shipped_ranker(names), folders == truth[:, None]
    inputs = np.concatenate(
        [(signals.transpose(0, 2, 1) - ranker.means) / ranker.spreads, _with_constant(shipped)], axis=2
    )
    prior = np.array([_SIGNAL_PRIOR] * len(names) + [_SCORE_PRIOR] * 2, np.float32)
    adaptation = regress(inputs, shipped, folders, is_right, prior)
    weights = adaptation[:-2] / ranker.spreads
    adapted = Fit(
        weights, 1 + float(adaptation[-2]) / _ODDS_SCALE, float(adaptation[-1] - weights @ ranker.means)
    )

    chances = shares(adapted.adapt(signals, shipped), folders)
    best = np.arange(len(truth))[:, None], chances.argmax(axis=1)[:, None]
    guessed, was_right, share = folders[best], is_right[best], chances[best]
    odds = np.log((share + 1e-6) / (1 - share + 1e-6))
    slope, constant = regress(_with_constant(odds), odds, guessed, was_right, _CALIBRATION_PRIOR).tolist()
    # The adaptation has seen these very outcomes, and flatters itself most where guesses often fail.
    modesty = _MODESTY * float(1 - was_right.mean())
    surplus = np.bincount(guessed[:, 0], (was_right - share)[:, 0])
    variance = np.bincount(guessed[:, 0], (share * (1 - share))[:, 0])
    return adapted._replace(
        modesty=modesty,
        calibration=(1 + slope / _ODDS_SCALE - modesty, constant),
        records=np.append(surplus / (variance + _RECORD_PRIOR), 0),
    )


def rank(fitted: Fit, found: Candidates, shipped: Floats, favoured: Flags | None = None) -> Ranking:
    """A message's `favoured` candidate, if it has one, comes first whatever its score."""
    is_folder, rows = found.folders >= 0, np.arange(len(shipped))
    scores = np.where(is_folder, fitted.adapt(found.signals, shipped), -np.inf).astype(np.float64)
    if favoured is not None:
        top = scores.max(axis=1, keepdims=True)
        scores = np.where(favoured & (scores < top), top + 1, scores)
    best = scores.argmax(axis=1)
    against, folder = _against(scores, best), found.folders[rows, best]
    slope, constant = fitted.calibration
    adapted = slope * (scores[rows, best] - against) + constant + fitted.records.take(folder, mode="clip")
    # The shipped ranker knows less of this mailbox, but cannot have been misled by its last few weeks.
    shipped = np.where(is_folder, shipped, -np.inf)
    unadapted = shipped[rows, best] - _against(shipped, best)
    odds = (1 - _SHIPPED_SAY) * adapted + _SHIPPED_SAY * (1 - fitted.modesty) * unadapted
    # A replay holds no mail that belongs nowhere, so no fit may make unfamiliar mail look certain.
    familiar = np.logaddexp.reduce(shipped, axis=1) + _FAMILIARITY_SLACK
    return Ranking(scores, best, folder, against, np.minimum(odds, familiar))


def _against(scores: Floats, best: Ints) -> Floats:
    others = np.exp(np.minimum(scores, 100), dtype=np.float64)
    others[np.arange(len(best)), best] = 0
    against: Floats = np.log1p(others.sum(axis=1))
    return against


def _with_constant(odds: Floats) -> Floats:
    inputs = np.ones((*odds.shape, 2), np.float32)
    inputs[..., 0] = odds / _ODDS_SCALE
    return inputs
