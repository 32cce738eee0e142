"""The rules module's front door: scans a text, and masks one."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, cast

from gates.model import SEVERITY_RANK, Severity
from gates.pathset import PathSet
from gates.rules import catalogue, triggers
from gates.rules.catalogue import Rule
from gates.rules.encoding import normalise
from gates.rules.model import SENSITIVE_CATEGORIES, Hit, TeamRule

if TYPE_CHECKING:
    from gates.rules.masking import Mask
    from gates.rules.source import Source, Spot

_GENERIC_SECRET = "CRY-002"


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
        self._rules = {r.id: Rule(r.id, r.name, r.category, r.severity, r.message, r.suggestion) for r in team_rules}

    def prepare(self) -> None:
        """Loads the triggers now. Called before forking, it saves each worker from compiling them on a cold cache."""
        triggers.database()

    def rule(self, rule_id: str) -> Rule:
        """A team rule with a built-in id lends its wording and severity to both. Raises KeyError for an unknown id."""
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
        from gates.rules.hits import locate

        rated = [(spot, self.rule(spot.rule).category, level) for spot in spots if (level := self._rate(source, spot))]
        return list(locate(source, self._distinct(rated), self._mask(source, spots)))

    def mask(self, text: str, *, emails: bool = False, path: str | None = None) -> str:
        """The text with every secret and all personal data hidden, whatever the policy says of their rules."""
        try:
            errors, data = "surrogateescape", text.encode(errors="surrogateescape")
        except UnicodeEncodeError:  # half a surrogate pair, which JSON allows
            errors, data = "surrogatepass", text.encode(errors="surrogatepass")
        source, spots = self._find(data, path)
        if source is not None and spots:
            data = self._mask(source, spots).apply(0, len(data))
        if emails:
            from gates.rules.masking import without_emails

            data = without_emails(data)
        return data.decode(errors=errors)

    @cached_property
    def _scoped_team_rules(self) -> list[tuple[TeamRule, PathSet]]:
        return [(rule, PathSet(rule.paths)) for rule in self._team_rules]

    def _find(self, data: bytes, path: str | None) -> tuple["Source | None", list["Spot"]]:
        fired = triggers.fired(data)
        if not fired and not self._team_rules:
            return None, []
        from gates.rules.confirm import confirmed
        from gates.rules.source import Source

        source = Source(data, path)
        spots = list(confirmed(source, fired))
        for rule, paths in self._scoped_team_rules:
            if (not paths and rule.category in SENSITIVE_CATEGORIES) if path is None else (not paths or path in paths):
                from gates.rules.team import matches

                spots += matches(rule, data)
        return source, spots

    def _rate(self, source: "Source", spot: "Spot") -> Severity | None:
        """The severity to report it with; None if the policy or `--rules` leaves it out."""
        rule = self.rule(spot.rule)
        severity = self._severity.get(rule.id, rule.severity)
        if severity == "off" or (self._categories and self._categories.isdisjoint((rule.category, rule.also))):
            return None
        return cast(Severity, min(severity, spot.ceiling, key=SEVERITY_RANK.__getitem__))

    def _distinct(self, rated: list[tuple["Spot", str, Severity]]) -> list[tuple["Spot", str, Severity]]:
        """One hit for one thing: of overlapping secrets the gravest stays, and among equals the most specific."""

        def strength(entry: tuple["Spot", str, Severity]) -> tuple[int, bool, bool, int]:
            spot, category, severity = entry
            return SEVERITY_RANK[severity], spot.rule != _GENERIC_SECRET, category == "secret", spot.end - spot.start

        kept: list[tuple[Spot, str, Severity]] = []
        latest: dict[str, int] = {}
        for entry in sorted(rated, key=lambda entry: (entry[0].start, entry[0].rule)):
            spot, category, _ = entry
            rivals = "" if category in SENSITIVE_CATEGORIES and not spot.about_data else spot.rule
            index = latest.get(rivals)
            if index is not None and spot.start < kept[index][0].end:
                kept[index] = max(kept[index], entry, key=strength)
            else:
                latest[rivals] = len(kept)
                kept.append(entry)
        return sorted(kept, key=lambda entry: entry[0].start)

    def _mask(self, source: "Source", spots: list["Spot"]) -> "Mask":
        from gates.rules.masking import Mask

        sensitive = (s for s in spots if self.rule(s.rule).category in SENSITIVE_CATEGORIES and not s.about_data)
        return Mask(source.data, ((s.start, s.end, s.rule.startswith("SEC-")) for s in sensitive))
