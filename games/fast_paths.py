"""Which rules a kernel or a solver knows, so that none can ignore a rule that is added later."""

from dataclasses import dataclass

from ..common.errors import InputError
from ..common.settings import Settings


@dataclass(frozen=True)
class FastPath:
    """A kernel or solver, with the rules that it supports.

    A rule is supported if the code follows it, or if it has no bearing on what the code computes.
    Any other rule has to be at its default. List the rules by hand: that is the point.
    """

    name: str
    """The name as it begins a message, such as "The turn solver"."""
    supported: frozenset[str]

    def unsupported(self, rules: Settings) -> list[str]:
        """The rules that differ from their defaults and that this code would ignore."""
        return [
            rule
            for rule in type(rules).model_fields
            if rule not in self.supported and getattr(rules, rule) != _first_default(rules, rule)
        ]

    def require(self, rules: Settings) -> None:
        """Raise InputError if this code would ignore one of the rules."""
        if ignored := self.unsupported(rules):
            raise InputError(f"{self.name} does not support the rule {ignored[0]}.")


def _first_default(rules: Settings, rule: str) -> object:
    """The default in the class that introduced the rule. A subclass may have turned it on."""
    for kind in reversed(type(rules).__mro__):
        if issubclass(kind, Settings) and rule in kind.model_fields:
            return kind.model_fields[rule].get_default(call_default_factory=True)
    raise KeyError(rule)
