"""The rules module's front door: scans a text, and masks one."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from types import MappingProxyType
from typing import TYPE_CHECKING, cast

from gates.model import SEVERITY_RANK, Severity
from gates.pathset import PathSet
from gates.rules import catalogue, triggers
from gates.rules.catalogue import Rule
from gates.rules.credentials import credential_hints, without_credentials
from gates.rules.encoding import blanked, normalise
from gates.rules.filetypes import language
from gates.rules.model import SENSITIVE_CATEGORIES, Hit, TeamRule

if TYPE_CHECKING:
    from gates.rules.confirm import Confirmed
    from gates.rules.masking import Mask
    from gates.rules.source import Source, Spot

_WORTH_COMPARING = range(3_000, 8_000_000)  # a smaller text is as quickly scanned, and a larger one too big to keep
_WORTH_JOINING = 50  # texts


class Scanner:
    """Most texts fire no trigger, so all that comes after the triggers is imported only when one does."""

    def __init__(
        self,
        team_rules: Sequence[TeamRule] = (),
        severity: Mapping[str, str] = MappingProxyType({}),
        categories: Collection[str] = (),
    ) -> None:
        self._team_rules = team_rules
        self._severity = dict(severity)
        self._categories = frozenset(categories)
        self._rules = {rule.id: _described(rule) for rule in team_rules}
        self._last: tuple[str | None, bytes, Confirmed | None] | None = None  # a path's versions come in a row

    def prepare(self) -> None:
        """Loads the triggers now. Called before forking, it saves each worker from compiling them on a cold cache."""
        triggers.prepare()

    def rule(self, rule_id: str) -> Rule:
        """Raises KeyError for an unknown id."""
        if rule_id not in self._rules:
            self._rules[rule_id] = catalogue.rule(rule_id)
        return self._rules[rule_id]

    def rules(self) -> list[Rule]:
        return [self.rule(rule_id) for rule_id in dict.fromkeys([*catalogue.rule_ids(), *self._rules])]

    def scan(self, data: bytes, path: str | None) -> list[Hit]:
        """The hits in order of position. Without a path it is free text, where only sensitive data counts."""
        source, spots = self._find(normalise(data), path)
        if source is None or not spots:
            return []
        distinct = self._distinct([spot for spot in spots if spot.reported and self._is_selected(spot)])
        rated = [(spot, self.rule(spot.rule).category, level) for spot in distinct if (level := self._rate(spot))]
        if not rated:
            return []
        from gates.rules.hits import locate

        return list(locate(source, rated, self._mask(source.data, spots)))

    def mask(self, text: str, *, emails: bool = False, path: str | None = None) -> str:
        """The text with every secret and all personal data hidden, whatever the policy says of their rules."""
        try:
            errors, data = "surrogateescape", text.encode(errors="surrogateescape")
        except UnicodeEncodeError:  # half a surrogate pair, which JSON allows
            errors, data = "surrogatepass", text.encode(errors="surrogatepass")
        _, spots = self._find(blanked(data), path)
        # A file must still work afterwards, so there only what would be reported is masked.
        if spots := [spot for spot in spots if spot.reported or path is None]:
            data = self._mask(data, spots).apply(0, len(data))
        if emails:
            from gates.rules.masking import without_emails

            data = without_emails(data)
        text = data.decode(errors=errors)
        return without_credentials(text) if path is None else text

    def plainly_harmless(self, texts: Iterable[str]) -> set[str]:
        """Those of many short texts that `scan` and `mask` can be spared, found in one pass over them all."""
        plain = [text for text in texts if text.isascii() and "\r" not in text and "\0" not in text]
        if len(plain) < _WORTH_JOINING or any(rule.category in SENSITIVE_CATEGORIES for rule in self._team_rules):
            return set()
        joined = "\n".join(plain)
        starts = list(accumulate((len(text) + 1 for text in plain), initial=0))
        ends = [end for end, _ in triggers.fired(joined.encode(), False)] + credential_hints(joined)
        return set(plain) - {plain[bisect_right(starts, end - 1) - 1] for end in ends}

    @cached_property
    def _scoped_team_rules(self) -> list[tuple[TeamRule, PathSet]]:
        return [(rule, PathSet(rule.paths)) for rule in self._team_rules]

    def _find(self, data: bytes, path: str | None) -> tuple["Source | None", list["Spot"]]:
        found = self._built_in(data, path)
        if not self._team_rules:
            return (found.source, found.spots) if found else (None, [])
        from gates.rules.source import Source

        spots = list(found.spots) if found else []
        for rule, paths in self._scoped_team_rules:
            in_free_text = not paths and rule.category in SENSITIVE_CATEGORIES
            if in_free_text if path is None else (not paths or path in paths):
                from gates.rules.team import matches

                spots += matches(rule, data)
        return found.source if found else Source(data, path), spots

    def _built_in(self, data: bytes, path: str | None) -> "Confirmed | None":
        comparable, found = len(data) in _WORTH_COMPARING, None
        in_code = path is not None and language(path) is not None
        if comparable and self._last and self._last[0] == path:
            from gates.rules.versions import confirmed_again

            found = confirmed_again(data, in_code, *self._last)
        elif firings := triggers.fired(data, in_code):
            from gates.rules.confirm import confirmed
            from gates.rules.source import Source

            found = confirmed(Source(data, path), firings)
        if comparable:
            self._last = path, data, found
        return found

    def _is_selected(self, spot: "Spot") -> bool:
        rule = self.rule(spot.rule)
        return not self._categories or not self._categories.isdisjoint((rule.category, rule.also))

    def _holds_data(self, spot: "Spot") -> bool:
        rule = self.rule(spot.rule)
        return rule.category in SENSITIVE_CATEGORIES and not rule.about_code

    def _rate(self, spot: "Spot") -> Severity | None:
        """The severity to report it with; None if the policy turns the rule off."""
        severity = self._severity.get(spot.rule, self.rule(spot.rule).severity)
        return None if severity == "off" else cast(Severity, min(severity, spot.ceiling, key=SEVERITY_RANK.__getitem__))

    def _distinct(self, spots: list["Spot"]) -> list["Spot"]:
        """One spot for one thing. Where built-in rules claim the same secret, the most specific one has it."""

        def claim(spot: "Spot") -> tuple[int, bool, int]:
            specific = spot.rule not in (catalogue.GENERIC_SECRET, catalogue.GENERIC_NUMBER)
            return SEVERITY_RANK[spot.ceiling], specific, spot.end - spot.start

        kept: list[Spot] = []
        latest: dict[str, int] = {}
        for spot in sorted(spots, key=lambda spot: (spot.start, spot.rule)):
            rivals = "" if self._holds_data(spot) and spot.rule in catalogue.rule_ids() else spot.rule
            index = latest.get(rivals)
            if index is not None and spot.start < kept[index].end:
                kept[index] = max(kept[index], spot, key=claim)
            else:
                latest[rivals] = len(kept)
                kept.append(spot)
        return sorted(kept, key=lambda spot: spot.start)

    def _mask(self, data: bytes, spots: list["Spot"]) -> "Mask":
        from gates.rules.masking import Mask

        stretches = ((spot.start, spot.end, spot.rule.startswith("SEC-")) for spot in spots if self._holds_data(spot))
        return Mask(data, stretches)


def _described(rule: TeamRule) -> Rule:
    """A team rule with a built-in id adds its pattern to that rule, and gives both its wording and severity."""
    if rule.id not in catalogue.rule_ids():
        return Rule(rule.id, rule.name, rule.category, rule.severity, rule.message, rule.suggestion)
    # The category stays, because masking goes by it.
    built_in = catalogue.rule(rule.id)
    return built_in._replace(name=rule.name, severity=rule.severity, message=rule.message, suggestion=rule.suggestion)
