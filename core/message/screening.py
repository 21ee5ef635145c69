"""What the owner's own server found of a message: that it is forged, or spam.

Servers add their fields at the top, and anything lower down may be the sender's or a list's. A doubtful
finding against a message is believed, as that only leaves it in INBOX; one in its favour is not.
"""

import re

from msgspec import Struct

from mailcubby.core.message.fields import Fields

_YES = rb"\s*(?:yes|true|spam)\b"
_SPAM_FIELDS = {
    name: re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for name, pattern in {
        b"x-spam-flag": _YES,  # SpamAssassin, Amavis
        b"x-spam-status": _YES,
        b"x-spam": _YES,  # rspamd, Fastmail
        b"x-spamd-result": rb"\s*\w+: true",
        b"x-rspamd-action": rb"\s*(?:add.header|rewrite.subject|reject|quarantine)",
        b"x-bogosity": _YES,
        b"x-dspam-result": _YES,
        b"x-pm-spam-action": _YES,  # Proton
        b"x-ms-exchange-organization-scl": rb"\s*[5-9]",
        b"x-forefront-antispam-report": rb"(?!.*DIR:OUT).*\b(?:SCL:[5-9]|SFV:SPM|CAT:(?:H?PHI?SH|SPOOF))",
    }.items()
}
_SPAM_NAMES = frozenset(_SPAM_FIELDS)
_RESULTS = b"authentication-results"
_VALUE_BYTES = 4000
_MOST_HOPS = 30
_COUNTRY_LEVELS = frozenset(b"co com org ac net".split())

_HOP = re.compile(rb"\s*+from\s++(\S++)(?>(.*?)\sby\s++(\S++)).*?\swith\s+(?:utf8|e)?smtp", re.DOTALL)
_INSIDE = re.compile(
    rb"localhost|[\[(](?:ipv6:)?(?:127\.|10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|::1|f[cde]\w\w:)"
)
_ASIDE = re.compile(rb'\([^()]*\)|"[^"]*"')
_RESULT = re.compile(rb"(?:^|;)\s*([a-z]+)\s*=\s*([a-z]+)([^;]*)")
_SIGNER = re.compile(rb"(?:header\.[di]|smtp\.mail(?:from)?)=(\S+)")
_STRICT = re.compile(rb"\b(?:p|policy|policy\.[a-z-]+|action)=(?:o?reject|quarantine)")
_OVERRIDDEN = re.compile(rb"\b(?:dis|d|action)=none")
_HOST = re.compile(rb"[\w-]{1,63}(?:\.[\w-]{1,63}){1,10}")


class _Border(Struct, frozen=True):
    """The Received field by which the owner's server took the message from a stranger."""

    position: int
    next_position: int  # of the Received field below it
    stranger: bytes
    server: bytes


def is_spam(fields: Fields, is_from_list: bool) -> bool:
    if _SPAM_NAMES.isdisjoint(fields.first):
        return False
    findings = {
        position: bool(_SPAM_FIELDS[name].match(fields.values[position], 0, _VALUE_BYTES))
        for position, name in enumerate(fields.names)
        if name in _SPAM_NAMES
    }
    if not any(findings.values()):
        return False
    border = _border(fields)
    if own := [found for position, found in findings.items() if position < border.position]:
        return any(own)
    # Some filters write just below their server's Received field, and others after all the rest.
    last_hop = len(fields.names) - 1 - fields.names[::-1].index(b"received")
    reach = border.position if is_from_list else border.next_position
    return any(found for position, found in findings.items() if not reach < position < last_hop)


def is_forged(fields: Fields, is_from_list: bool) -> bool:
    """Whether it failed DMARC (RFC 7489), other than by passing through a list or a forwarder."""
    if _RESULTS not in fields.first or b"fail" not in b"".join(fields.every(_RESULTS)).lower():
        return False
    report = _own_report(fields)
    results = _results(report)
    first = {method: result for method, result, _ in reversed(results)}
    if first.get(b"compauth") == b"pass":  # Exchange has weighed forwarding already
        return False
    passes = [rest for method, result, rest in results if method in (b"spf", b"dkim") and result == b"pass"]
    dmarc = first.get(b"dmarc", b"none")
    is_disowned = dmarc == b"none" and first.get(b"spf") == b"fail" and not passes
    if not (dmarc == b"fail" or first.get(b"compauth") == b"fail" or is_disowned):
        return False
    # Lists rewrite From for a domain that asks for its failures to be refused, so they are no excuse then.
    is_strict = bool(_STRICT.search(report))
    if first.get(b"arc") == b"pass" and (not is_strict or _OVERRIDDEN.search(report)):
        sealed = fields.every(b"arc-authentication-results")  # the last is what the first forwarder found
        found = {(method, result) for method, result, _ in _results(b"".join(sealed[-1:]).lower())}
        if (b"dmarc", b"fail") not in found and any(result == b"pass" for _, result in found):
            return False
    if is_from_list and not is_strict:
        named = b" ".join(fields.every(b"list-id", b"list-post"))[:_VALUE_BYTES].lower()
        signers = {_organisation(signer) for rest in passes for signer in _SIGNER.findall(rest)}
        return b"spf" in first and signers.isdisjoint(map(_organisation, _HOST.findall(named)))
    return True


def _own_report(fields: Fields) -> bytes:
    """The Authentication-Results (RFC 8601) of the topmost server to write any, if that is the owner's."""
    position, border = fields.names.index(_RESULTS), _border(fields)
    end = border.position if position < border.position else len(fields.names)
    if position < border.position and b"dmarc=" not in b"".join(fields.values[position:end]).lower():
        end = border.next_position  # some filters write just below their server's Received field
    reports = [fields.values[at][:_VALUE_BYTES].lower() for at in range(end) if fields.names[at] == _RESULTS]
    author = _author(reports[0])
    is_foreign = position > border.next_position or (position > border.position and author == border.stranger)
    if is_foreign and author != border.server:
        return b""
    return b";".join([report for report in reports if _author(report) == author])


def _results(report: bytes) -> list[tuple[bytes, bytes, bytes]]:
    """Each method, its result and its properties. Comments and quoted text may be the sender's words."""
    return _RESULT.findall(_ASIDE.sub(b" ", _ASIDE.sub(b" ", report[: 4 * _VALUE_BYTES])))


def _author(report: bytes) -> bytes:
    """Empty for Exchange, which leaves its name out."""
    name = b"".join(report.partition(b";")[0].split()[:1])
    return b"" if b"=" in name else _organisation(name)


def _border(fields: Fields) -> _Border:
    end = len(fields.names)
    hops = [position for position, name in enumerate(fields.names) if name == b"received"][:_MOST_HOPS]
    for position, following in zip(hops, [*hops[1:], end], strict=False):
        hop = _HOP.match(fields.values[position][:600].lower())
        if hop and not _INSIDE.search(hop[1] + hop[2]) and _organisation(hop[1]) != _organisation(hop[3]):
            return _Border(position, following, _organisation(hop[1]), _organisation(hop[3]))
    return _Border(end, end, b"", b"")


def _organisation(host: bytes) -> bytes:
    """
    >>> _organisation(b"bounce@mx.shop.example"), _organisation(b"mx.shop.co.uk")
    (b'shop.example', b'shop.co.uk')
    """
    labels = host.rpartition(b"@")[2].strip(b".").split(b".")
    is_under_country = len(labels[-1]) == 2 and not _COUNTRY_LEVELS.isdisjoint(labels[-2:-1])
    return b".".join(labels[-3 if is_under_country else -2 :])
