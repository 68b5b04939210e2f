"""Lines as sentences, and sentences as lines. A saved strategy is nothing but its sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ....common.errors import InputError, quoted, unknown
from ....common.numbers import read_real
from ..encoding.encoding import WHOLE_MOVE, Encoding
from .lines import Line, Preference, Rule, Terms

_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "≥": ">=", "≤": "<="})
_NUMBER = re.compile(r"\d[\d.,]*(?:e[-+]?\d+)?|\.\d+", re.IGNORECASE)
_EXAMPLE = '"Choose roll if stake < 20; otherwise choose hold."'


def as_sentences(lines: Sequence[Line]) -> list[str]:
    """A line with no condition, after one that has, is the end of that one's sentence."""
    sentences: list[str] = []
    for before, line in zip([None, *lines], lines, strict=False):
        if isinstance(line, Preference):
            most = "least" if all(factor < 0 for _, factor in line.terms) else "most"
            terms = _negated(line.terms) if most == "least" else line.terms
            ordered = sorted(terms, key=lambda term: term[1] < 0)
            sentences.append(f"Choose the move with the {most} {_written(ordered)}.")
        elif line.terms:
            sentences.append(f"Choose {_action(line.action)} if {_condition(line)}.")
        elif isinstance(before, Rule) and before.terms:
            sentences[-1] = f"{sentences[-1][:-1]}; otherwise choose {_action(line.action)}."
        else:
            sentences.append(f"Choose {_action(line.action)}.")
    return sentences


def _action(name: str) -> str:
    is_whole = name.startswith(WHOLE_MOVE)
    return name.removeprefix(WHOLE_MOVE) if is_whole else f"a move with {name}"


def _negated(terms: Terms) -> Terms:
    return tuple((name, -factor) for name, factor in terms)


def _condition(rule: Rule) -> str:
    """With no negative terms: those go to the other side."""
    terms, bound, sign = rule.terms, rule.bound, ">" if rule.is_strict else ">="
    if terms[0][1] < 0:
        terms, bound, sign = _negated(terms), -bound, sign.replace(">", "<")
    left, right = [each for each in terms if each[1] > 0], [each for each in terms if each[1] < 0]
    other = _written(_negated(tuple(right)))
    if bound < 0 and right:
        return f"{_written(left)} {sign} {other} - {_number(-bound)}"
    parts = [_number(bound)] * bool(bound or not right) + [other] * bool(right)
    return f"{_written(left)} {sign} {' + '.join(parts)}"


def _written(terms: Iterable[tuple[str, float]]) -> str:
    text = ""
    for name, factor in terms:
        words = f"({name})" if re.search(r"[=+<>*-]|^[\d.]+$", name) else name
        words = words if abs(factor) == 1 else f"{_number(abs(factor))} × {words}"
        text += f" {'-' if factor < 0 else '+'} {words}"
    return text.removeprefix(" + ").strip()


def _number(value: float) -> str:
    return f"{value + 0.0:.12f}".rstrip("0").rstrip(".")


def _tidy(text: str) -> str:
    return " ".join(text.translate(_SIGNS).split())


class _Sentence:
    """The part of a sentence that has not been read yet."""

    def __init__(self, text: str) -> None:
        self.rest = _tidy(text)

    def takes(self, pattern: str | re.Pattern[str]) -> str | None:
        found = re.match(
            pattern, self.rest, 0 if isinstance(pattern, re.Pattern) else re.IGNORECASE
        )
        self.rest = self.rest[found.end() :].lstrip() if found else self.rest
        return found[0] if found else None

    def name(self, names: Mapping[str, str], then: str = "") -> str | None:
        """The longest of the names that comes next, in brackets or not, and is followed by `then`.

        `names` has each by its words. Case and spaces count only where they tell two apart.
        """
        found = []
        for words, name in names.items():
            loose = " ?".join(map(re.escape, re.findall(r"\w+|\S", _tidy(words))))
            pattern = rf"(?:\( ?{loose} ?\)|{loose}(?![\w[]|[.,]\d))(?={then})"
            if self.rest.lstrip("( ")[:1].lower() == words.lstrip("( ")[:1].lower() and (
                match := re.match(pattern, self.rest, re.IGNORECASE)
            ):
                found.append((match.end(), _tidy(words) in match[0], name))
        if not found:
            return None
        end, _, name = max(found)
        self.rest = self.rest[end:].lstrip()
        return name

    def sum(self, names: Sequence[str]) -> Counter[str | None]:
        """The coefficient of each name. That of None is the constant."""
        terms, sign = Counter[str | None](), self.takes("[-+]") or "+"
        by_words = dict(zip(names, names, strict=True))
        while sign:
            factor, name = 1.0, self.name(by_words)
            if name is None and (number := self.takes(_NUMBER)):
                factor, is_times = read_real(number.rstrip(".,")), self.takes(r"\*|x ")
                if (name := self.name(by_words)) is None and is_times:
                    raise self.unknown("name", names)
            elif name is None:
                raise self.unknown("name", names)
            terms[name] += factor if sign == "+" else -factor  # pyright: ignore[reportArgumentType]
            sign = self.takes("[-+]")
        return terms

    def unknown(self, what: str, names: Iterable[str]) -> InputError:
        return unknown(what, re.split(r" (?:if|[-+<>=]+) |;|\.$", self.rest)[0], names)


def read_sentence(text: str, encoding: Encoding) -> list[Line]:
    """Raise InputError unless all of it can be read, in the names that this game has."""
    sentence = _Sentence(text)
    if not sentence.takes(r"choose\b"):
        raise InputError(f"It has to begin with Choose, as in {_EXAMPLE}")
    lines = [_line(sentence, encoding)]
    if sentence.takes(r"[;,]? ?(and )?otherwise,?( choose\b)?"):
        lines.append(_line(sentence, encoding))
    if sentence.rest not in ("", "."):
        raise InputError(f"{quoted(sentence.rest)} is not understood. Write as in {_EXAMPLE}")
    return lines


def _line(sentence: _Sentence, encoding: Encoding) -> Line:
    if extreme := sentence.takes(r"the move with the (most|least)\b"):
        terms = _terms(sentence.sum(encoding.move_names))
        return Preference(_negated(terms) if extreme.lower().endswith("least") else terms)
    actions = {_action(name): name for name in encoding.move_names}
    if (action := sentence.name(actions, then=r" if |[;,]| otherwise|\.?$")) is None:
        raise sentence.unknown("move", actions)
    if not sentence.takes(r"if\b"):
        return Rule(action)
    difference = sentence.sum(encoding.state_names)
    if not (sign := sentence.takes("[<>]=?")):
        raise InputError(f"It needs <, <=, > or >= before {quoted(sentence.rest)}.")
    difference.subtract(sentence.sum(encoding.state_names))
    way = 1 if ">" in sign else -1
    terms = tuple((name, way * factor) for name, factor in _terms(difference))
    return Rule(action, terms, -way * difference[None], is_strict="=" not in sign)


def _terms(coefficients: Mapping[str | None, float]) -> Terms:
    if terms := tuple((name, factor) for name, factor in coefficients.items() if name and factor):
        return terms
    raise InputError("Its sum names nothing in the game.")
