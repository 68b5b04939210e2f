"""What recipes and rules share: TOML files or named presets, checked by pydantic."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, TypeVar, Union, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    create_model,
    model_validator,
)
from pydantic.fields import FieldInfo

from ..data import FOLDER
from .errors import InputError, ProblemError, quoted, unknown
from .numbers import DottedFloat, NotANumberError, check_list, read_real, read_whole, toml_float
from .text import as_key, as_name, as_path, plain, read_text, ungrouped

MAX_FILE_BYTES = 64 * 1024


class Settings(BaseModel, frozen=True):
    """Frozen, checked settings, declared as in a pydantic model: `target: int = 100`.

    Keys and words are read in any case, and numbers as people type them.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        tidy = with_plain_keys(values)
        for key, value in tidy.items():
            if key in type(self).model_fields:
                continue
            if isinstance(value, Mapping):
                raise InputError(f"[{key}] is not a section here. Check its name, or remove it.")
            raise unknown("setting", key, type(self).model_fields)
        try:
            super().__init__(**{key: self._read(key, value) for key, value in tidy.items()})
        except ValidationError as error:
            raise InputError(_explain(error, tidy)) from None

    @classmethod
    def _read(cls, key: str, value: Any) -> Any:
        field = cls.model_fields[key]
        kind = field.annotation
        if isinstance(value, bool) and kind is not bool:
            return str(value).lower()  # or pydantic would take `true` for 1
        try:
            validators = cls.__pydantic_decorators__.field_validators.values()
            reads_itself = any(isinstance(each, BeforeValidator) for each in field.metadata) or any(
                key in each.info.fields and each.info.mode == "before" for each in validators
            )
            return _read_value(value if reads_itself else _as_list(value, kind), kind)
        except InputError as error:
            shown = value.written if isinstance(value, DottedFloat) else quoted(value)
            raise InputError(f"{key} = {shown} cannot be used: {error}.") from None

    @model_validator(mode="after")
    def _checked(self) -> Self:
        self._check()
        return self

    def _check(self) -> None:
        """Raise ValueError if the settings do not fit together."""

    @classmethod
    def _check_file(cls, values: Mapping[str, Any]) -> None:
        """Raise InputError if TOML has read a line of a file otherwise than it was meant."""


Kind = TypeVar("Kind", bound=Settings)


def settings_class(fields: Mapping[str, FieldInfo]) -> type[Settings]:
    """Settings that check each of these fields alone. Any may be left out, and is then None."""
    optional: Any = {
        name: (Annotated[field.annotation, *field.metadata, None], None)
        for name, field in fields.items()
    }
    return create_model("Given", __base__=Settings, **optional)


def settings_from(kind: type[Kind], values: Mapping[str, Any], source: str) -> Kind:
    """Settings of this kind, or an error that says which `source` is at fault."""
    try:
        return kind(**values)
    except InputError as error:
        raise InputError(f"In {source}: {error}") from None


def rules_from(kind: type[Kind], rules: Kind | str | Path | Mapping[str, Any], game: str) -> Kind:
    """A game's rules from a preset's name, a TOML file, or a mapping of keys."""
    if isinstance(rules, str | Path):
        values = read_toml(locate("rules", rules, rules_folder(game)))
        # It is private because a public name could clash with one of a user's rules.
        kind._check_file(values)  # noqa: SLF001
        return settings_from(kind, values, str(rules))
    return rules if isinstance(rules, kind) else kind(**dict(rules))


def declared_rules(kind: type) -> type[Settings] | None:
    """The class `Rules` inside a user's class, if it has one."""
    found = getattr(kind, "Rules", None)
    return found if isinstance(found, type) and issubclass(found, Settings) else None


def default_rules(kind: type) -> Settings | None:
    """The default rules of the class `Rules` inside a user's class, if it has one."""
    if (rules := declared_rules(kind)) is None:
        return None
    for name, field in rules.model_fields.items():
        if field.is_required():
            raise ProblemError(f"{kind.__name__}'s rule {name} needs a default.")
    return rules()


def _types_in(kind: Any) -> set[Any]:
    """The plain types in an annotation: `int` and `str` for `tuple[int, ...] | Literal["all"]`."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return set(map(type, parts))
    if origin is Annotated:
        return _types_in(parts[0])
    if parts:
        return set().union(*map(_types_in, parts))
    return {kind} if isinstance(kind, type) else set()


def _as_list(value: Any, kind: Any) -> Any:
    """For a setting that holds several values: those in text such as `1,2` or `(1 2)`, or one."""
    choices = get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]
    containers = [get_origin(each) or each for each in choices if each is not NoneType]
    if not all(each in (tuple, list, set, frozenset) for each in containers):
        return value
    if isinstance(value, int | float):
        return [value]
    if not isinstance(value, str):
        return value
    if NoneType in choices and plain(value) == "none":
        return None
    if int in _types_in(kind):
        check_list(value)
    # Words may hold spaces, so those part only numbers.
    gaps = r"[,;]" if str in _types_in(kind) else r"[\s,;]"
    return [word for each in re.split(gaps, value.strip("()[]{} ")) if (word := each.strip(" '\""))]


def _read_value(value: Any, kind: Any) -> Any:
    """The value for a setting of this annotation, with its numbers as pydantic can read them."""
    types = _types_in(kind)
    if isinstance(value, str) and get_origin(kind) is tuple:
        if int in types:
            check_list(value)
        return value  # a list splits its own text, in which 128,256 is two numbers
    if types & {int, float}:
        return _read_numbers(value, is_whole=float not in types)
    return ungrouped(value) if isinstance(value, str) and kind is not str else value


def _read_numbers(value: Any, *, is_whole: bool) -> Any:
    if isinstance(value, list | tuple):
        items = [_read_numbers(item, is_whole=is_whole) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, DottedFloat):
        return read_whole(value.written) if is_whole else float(value)
    if not isinstance(value, str):
        return value
    try:
        return str(read_whole(value) if is_whole else read_real(value))
    except NotANumberError:
        return plain(value)  # perhaps a word such as `auto`, which the setting's type judges


def _explain(error: ValidationError, values: Mapping[str, Any]) -> str:
    first = error.errors()[0]
    reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if first["type"].startswith(("int_", "float_")):
        reason = (
            "it should be a whole number" if first["type"][0] == "i" else "it should be a number"
        )
    if not first["loc"] or first["loc"][0] not in values:
        return " ".join([*map(str, first["loc"]), reason]).rstrip(".") + "."
    key = str(first["loc"][0])
    return f"{key} = {quoted(values[key])} cannot be used: {reason.rstrip('.')}."


def with_plain_keys(values: Mapping[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for key, value in values.items():
        if as_key(key) in tidy:
            raise InputError(f"{as_key(key)} is set twice. Remove one of them.")
        tidy[as_key(key)] = value
    return tidy


def rules_folder(game: str) -> Path:
    return FOLDER / "rules" / game


def presets(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("[!.]*.toml"))}


def names_a_file(name: str | Path) -> bool:
    path = Path(name)
    return bool(path.suffix or len(path.parts) > 1 or (len(path.name) < 200 and path.is_file()))


def locate(kind: str, name: str | Path, folder: Path) -> Path:
    """The file behind a preset's name, or the user's own file."""
    shipped = presets(folder)
    if isinstance(name, str) and as_name(name) in shipped:
        return shipped[as_name(name)]
    if names_a_file(name):
        return as_path(name)
    raise unknown(kind, str(name), [*shipped, "or the path of a .toml file"])


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path, MAX_FILE_BYTES), path)


def parse_toml(text: str, path: str | Path) -> dict[str, Any]:
    text = text.translate(str.maketrans("“”‘’\u00a0", "\"\"'' "))
    try:
        return with_plain_keys(tomllib.loads(text, parse_float=toml_float))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a list of settings.") from None
    except ValueError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Write one `key = value` to a line, with words "
            "in quotes, numbers like 10000 or 0.5, and true or false in lower case."
        ) from None


def differences(stored: Mapping[str, Any], given: Mapping[str, Any]) -> list[str]:
    return [
        f"{key} was {stored.get(key)!r}, not {given.get(key)!r}"
        for key in {**stored, **given}
        if stored.get(key) != given.get(key)
    ]
