"""Turns what a page showed into requests. Mail that is no longer as it was shown is left alone."""

import time
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing.folders import Folder, Role, default_role
from mailcubby.core.filing.listing import SEEN
from mailcubby.core.filing.verdict import named
from mailcubby.core.message.records import Envelope
from mailcubby.core.organize.names import typed_name
from mailcubby.daemon.api.backlog import in_batches
from mailcubby.daemon.api.catalogue import Catalogue
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.api.requests import Request
from mailcubby.daemon.api.review import Batch, caution
from mailcubby.daemon.cycle.decide import Needs
from mailcubby.daemon.state import figures
from mailcubby.daemon.state.ledger import Ledger


class Pick(Struct, frozen=True, array_like=True):
    """A message as the page showed it, or a batch by its newest, and where the user wants it."""

    copy: Annotated[int, Meta(ge=0, lt=2**63 - 1)]
    fingerprint: bytes  # ids start again in a new ledger
    folder: str
    target: str = ""
    batch: Batch | None = None


class Refusal(Struct, frozen=True):
    subject: str | None  # None if the message is not known any more
    reason: str


class Plan(Struct, frozen=True):
    requests: list[Request]
    refusals: list[Refusal]
    held: int  # messages of a batch that stay, as they may need their owner or be forged


def folder_to_make(operations: Operations, typed: str) -> str:
    """The name for a folder that the owner asks for, which may turn out to exist."""
    with operations.ledger() as ledger:
        name = named(name := typed_name(typed), list(ledger.folders())) or name
    if default_role(Folder(name, "")) is Role.HIDDEN:
        raise MailcubbyError(f"{name} is the name of a folder that mailcubby never moves mail to.")
    return name


def plan(
    operations: Operations, catalogue: Catalogue, picks: Sequence[Pick], new_folders: Sequence[str] = ()
) -> Plan:
    moves: dict[int, str] = {}
    refusals, held = [], 0
    with operations.ledger() as ledger, ledger.transaction(write=False):
        copies = ledger.copies(each.copy for each in picks)
        envelopes, moving = ledger.content.envelopes(copies), figures.moving(ledger, copies)
        batches = _members(ledger, catalogue, [each.batch for each in picks if each.batch])
        for each in picks:
            copy, subject = copies.get(each.copy), envelopes.get(each.copy, Envelope()).subject
            if not copy or copy.fingerprint != each.fingerprint:
                refusals.append(Refusal(None, "it is no longer in a watched folder"))
            elif each.batch and len(batches[each.batch]) > each.batch.count:
                refusals.append(Refusal(subject, "its sender has more mail in INBOX than was shown"))
            elif each.batch:
                going = _routine(operations, ledger, batches[each.batch])
                moves |= dict.fromkeys(going, each.target)
                held += len(batches[each.batch]) - len(going)
            elif copy.id in moving:
                refusals.append(Refusal(subject, "it is already being moved"))
            elif copy.is_here and copy.folder != each.folder:
                refusals.append(Refusal(subject, f"it has been moved to {copy.folder} since"))
            else:
                moves[copy.id] = each.target
    requests, reasons = operations.to_move(list(moves.items()), new_folders=new_folders)
    with operations.ledger() as ledger:
        envelopes = ledger.content.envelopes(reasons)
    refusals += [Refusal(envelopes.get(copy, Envelope()).subject, why) for copy, why in reasons.items()]
    return Plan(requests, refusals, held)


def _members(ledger: Ledger, catalogue: Catalogue, batches: Sequence[Batch]) -> dict[Batch, list[int]]:
    """The copies that are still left of each."""
    found = {words: catalogue.by_source(ledger, words) for words in {batch.words for batch in batches}}
    return {
        batch: [copy for copy in found[batch.words].get(batch.source, ()) if copy <= batch.last_copy]
        for batch in batches
    }


def _routine(operations: Operations, ledger: Ledger, ids: Sequence[int]) -> list[int]:
    needs, now = Needs(operations.account, ledger), int(time.time())
    return [
        copy.id
        for mail in in_batches(ledger, list(ledger.copies(ids).values()))
        for copy, message in mail
        if not caution(copy, message, None if copy.flags & SEEN else copy.need or needs.of(message), now)
    ]
