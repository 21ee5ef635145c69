"""Reading in a second process gives what reading in this one does."""

import subprocess
from contextlib import closing

import pytest

from mailcubby.core.message.parse import read_closely, read_message
from mailcubby.daemon.cycle import reading
from mailcubby.daemon.cycle.reading import ASIDE_FROM, Batch, Reader
from tests.support.samples import samples


@pytest.mark.parametrize("lot_bytes", [1, 10**9])
@pytest.mark.parametrize("dies_after", [None, 0, 1])
def test_each_batch_gets_its_own_messages_even_if_the_process_dies(monkeypatch, dies_after, lot_bytes):
    started, popen, found = [], subprocess.Popen, []
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    monkeypatch.setattr(reading, "LOT_BYTES", lot_bytes)

    def meanwhile():
        if dies_after == 0:
            started[0].kill()
        return False

    batches = [Batch(size, samples("bills", size), ["date"] if size % 2 else None) for size in (3, 0, 1, 2)]
    with closing(Reader(ASIDE_FROM, found.extend, meanwhile)) as reader:
        for number, batch in enumerate(batches):
            reader.add(batch)
            if number == dies_after and started:
                started[0].kill()
        reader.finish()
    assert found == [
        (size, [read_closely(raw, headers) if headers else read_message(raw) for raw in raws])
        for size, raws, headers in batches
    ]
    assert [each.poll() is not None for each in started] == [True]


def test_a_little_mail_is_recorded_at_once():
    found = []
    Reader(ASIDE_FROM - 1, found.extend, bool).add(Batch("label", samples("bills", 1), None))
    assert [(label, len(messages)) for label, messages in found] == [("label", 1)]
