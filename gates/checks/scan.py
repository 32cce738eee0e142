"""The scan gate: no change may introduce a finding of severity `error`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from gates.checks.introduced import Ledger, Sighting, offset, sightings_of
from gates.message import ALLOW_KEY
from gates.model import Change, Commit, Finding, Result, Waived
from gates.policy import Policy
from gates.rules.model import SENSITIVE_CATEGORIES, Unscannable
from gates.rules.scanner import Scanner

_ALLOW_LINE = rf'(?im)^{ALLOW_KEY}: *(\S+) +(?:"([^"\n]+)"|(\S+)) +(\S.*)'

Introduction = tuple[int, Sighting]  # the commit's place in the change, and what it introduced


def check(
    change: Change, policy: Policy, standing: Sequence[Finding], categories: Collection[str] = ()
) -> Iterator[Result]:
    scanner = Scanner(policy.scan_rules, policy.scan_severity, categories)
    ledger = Ledger(scanner, change.blobs, policy)
    introduced = _introduced(change, ledger) + _in_messages(change, scanner, policy)
    findings = [(place, sighting) for place, sighting in introduced if sighting.key[2] is None]
    waivers = _later_waivers(change.commits, introduced)
    allowed = _allowed_by_trailer(change.commits)
    if len(change.commits) > 1:
        findings = _lasting(findings, change, ledger)
    pinpointed = ledger.pinpointed([sighting for _, sighting in findings])
    for (place, _), sighting in zip(findings, pinpointed, strict=True):
        commit, hit = change.commits[place], sighting.hit
        finding = _finding(sighting, commit, scanner)
        if sighting.allowance is not None:
            yield Waived(finding, "policy", sighting.allowance)
        elif (reason := (hit.waiver if _may_waive(commit) else None) or waivers.get(sighting.key[:2])) is not None:
            yield Waived(finding, "comment", reason)
        elif reason := _trailers_reason(allowed, finding, place):
            yield Waived(finding, "trailer", scanner.mask(reason))
        else:
            yield finding._replace(remedy=_remedy(finding, commit, waiver_ignored=hit.waiver is not None))
    yield from filter(None, (ledger.skipped(file) for commit in change.commits for file in commit.files))


def _introduced(change: Change, ledger: Ledger) -> list[Introduction]:
    arrivals = ledger.arrivals([commit.files for commit in change.commits])
    # What arrives in one file may have left another in the same commit: a rename, or a moved line.
    places = [place for place, sightings in enumerate(arrivals) if sightings]
    commits = [change.commits[place] for place in places]
    merges = [commit for commit in commits if len(commit.parents) > 1]
    merged = change.merged_files(merges) if merges else {}
    departures = ledger.departures([merged.get(commit.id, commit.files) for commit in commits])
    pairs = zip(places, departures, strict=True)
    return [(place, sighting) for place, departed in pairs for sighting in offset(arrivals[place], departed)[0]]


def _in_messages(change: Change, scanner: Scanner, policy: Policy) -> list[Introduction]:
    introduced, harmless = [], scanner.plainly_harmless(commit.message for commit in change.commits) | {""}
    for place, commit in enumerate(change.commits):
        if commit.message in harmless:
            continue
        with suppress(Unscannable):  # git keeps no NUL in a message, and refuses a pending one that has any
            hits = scanner.scan(commit.message.encode(errors="surrogateescape"), None)
            introduced += [(place, sighting) for sighting in sightings_of(hits, None, policy)]
    return introduced


def _may_waive(commit: Commit) -> bool:
    return commit.agent is None or commit.reviewed


def _later_waivers(commits: Sequence[Commit], introduced: list[Introduction]) -> dict[tuple[str, bytes], str]:
    """The reasons of the waivers that a person added after the rule and value had come in."""
    first: dict[tuple[str, bytes], int] = {}
    waivers = {}
    for place, sighting in sorted(introduced, key=lambda introduction: introduction[0]):
        rule, value, reason = sighting.key
        if reason is None:
            first.setdefault((rule, value), place)
        elif _may_waive(commits[place]) and first.get((rule, value), place) < place:
            waivers[rule, value] = reason
    return waivers


def _allowed_by_trailer(commits: Sequence[Commit]) -> dict[tuple[str, str], tuple[int, str]]:
    """For where no comment can stand: by rule and path, the place and reason of a person's last `Gates-Allow`."""
    allowed = {}
    for place, commit in enumerate(commits):
        if _may_waive(commit) and ALLOW_KEY.lower() in commit.message.lower():
            # On any line, since a squash buries trailers and the base branch is scanned again.
            for rule, quoted, bare, reason in re.findall(_ALLOW_LINE, commit.message):
                allowed[rule.upper(), quoted or bare] = place, reason.strip()
    return allowed


def _trailers_reason(allowed: dict[tuple[str, str], tuple[int, str]], finding: Finding, place: int) -> str | None:
    given_at, reason = allowed.get((finding.rule.upper(), finding.path or "message"), (-1, None))
    return reason if given_at >= place else None


def _lasting(findings: list[Introduction], change: Change, ledger: Ledger) -> list[Introduction]:
    """History keeps secrets and personal data. The rest counts only if it is still at the tip, and is shown there."""
    lasting = [found for found in findings if found[1].hit.category in SENSITIVE_CATEGORIES]
    passing = [found for found in reversed(findings) if found[1].hit.category not in SENSITIVE_CATEGORIES]
    if not passing:
        return lasting
    files = [change.branch().files]
    [arrived] = ledger.arrivals(files)
    # First those that are where their commit put them, by line and then by file; then those that have moved since.
    for same_line, same_file in ((True, True), (False, True), (False, False)):
        if passing and not same_file:
            arrived = offset(arrived, ledger.departures(files)[0])[0]
        at_tip = defaultdict(list)
        for sighting in arrived:
            at_tip[_whereabouts(sighting, same_line, same_file)].append(sighting)
        unplaced = []
        for place, sighting in passing:
            if twins := at_tip.get(_whereabouts(sighting, same_line, same_file)):
                twin = twins.pop()
                lasting.append((place, twin._replace(hit=twin.hit._replace(waiver=sighting.hit.waiver))))
            else:
                unplaced.append((place, sighting))
        passing, arrived = unplaced, [sighting for twins in at_tip.values() for sighting in twins]
    return lasting


def _whereabouts(sighting: Sighting, line: bool, file: bool) -> tuple[object, ...]:
    return (
        sighting.key,
        line and (sighting.hit.line_id, sighting.hit.waiver),
        file and sighting.file and sighting.file.path,
    )


def _finding(sighting: Sighting, commit: Commit, scanner: Scanner) -> Finding:
    hit, rule = sighting.hit, scanner.rule(sighting.hit.rule)
    path, message = (
        (sighting.file.path, rule.message) if sighting.file else (None, f"{rule.message}, in the commit message")
    )
    location = (path, hit.line, hit.column, commit.id)
    return Finding("scan", hit.rule, hit.category, hit.severity, message, rule.suggestion, *location, hit.excerpt)


def _remedy(finding: Finding, commit: Commit, waiver_ignored: bool) -> str:
    remedy = finding.remedy
    if commit.id and finding.category in SENSITIVE_CATEGORIES and finding.severity == "error":
        remedy += f"; history keeps it, so amend or rebase it out of {commit.id[:7]}"
    if waiver_ignored:
        remedy += "; a waiver comment does not count in an agent's commit, so fix the code or ask a person"
    return remedy
