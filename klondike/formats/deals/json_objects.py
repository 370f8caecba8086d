"""JSON objects within a text, read with the comments and trailing commas that editing leaves."""

from __future__ import annotations

import json
import re
from typing import Final, TypeAlias

from klondike.errors import DealError
from klondike.formats.deals.remarks import rules_in_remark
from klondike.formats.rule_phrases import StatedRules

Fields: TypeAlias = dict[str, object]

#: A comment: "# ...", "// ..." or "/* ... */".
_COMMENT: Final = r"(?>(?:#|//)[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"
#: A closing bracket, after any spaces and comments. A comma before it is a trailing one.
_CLOSING_BRACKET: Final = rf"(?:\s++|{_COMMENT}){{0,9}}[\]}}]"
#: A piece of strict JSON: a whole string, or other characters that start no comment and are not a
#: trailing comma.
_STRICT_PIECE: Final = rf'"(?:[^"\\\n]+|\\.)*"?|[^"#/,]+|/(?![/*])|,(?!{_CLOSING_BRACKET})'
#: A stretch of strict JSON, and then the comment or trailing comma that ends it, if one does.
_STRICT_THEN_EDIT: Final = re.compile(
    rf"(?P<strict>(?:{_STRICT_PIECE}){{0,999}})(?P<edit>{_COMMENT}|,(?={_CLOSING_BRACKET})|)"
)
_CAMEL_CASE: Final = re.compile("[a-z][A-Z]")


class JsonObjects:
    """Reads the JSON objects in a text that may hold other things too."""

    def __init__(self, text: str) -> None:
        self._text = text
        #: A copy of the text in which comments and trailing commas are replaced by spaces. It is
        #: None until some object fails to parse as strict JSON.
        self._strict_text: str | None = None
        self._decode = json.JSONDecoder(object_pairs_hook=_lower_case_fields).raw_decode

    def read(self, start: int) -> tuple[Fields, int, StatedRules]:
        """Return the object at index `start`, the index of its end, and any rules in its comments.

        If it is not strict JSON, it is read again with its comments and trailing commas blanked
        out. If that fails too, DealError is raised.
        """
        try:
            fields, end = self._decode(self._strict_text or self._text, start)
        except json.JSONDecodeError as error:
            if self._strict_text:
                where = f"line {error.lineno} column {error.colno}"
                raise DealError(f"not valid JSON: {error.msg}: {where}") from None
            rest = _STRICT_THEN_EDIT.sub(_with_edit_blanked, self._text[start:])
            self._strict_text = self._text[:start] + rest
            return self.read(start)
        except (ValueError, RecursionError):
            raise DealError("its JSON has a huge number or is nested too deeply") from None
        rules: StatedRules = ()
        if self._strict_text:
            # Each "edit" is a comment or a trailing comma, taken from the original text.
            edits = [match["edit"] for match in _STRICT_THEN_EDIT.finditer(self._text, start, end)]
            rules = tuple(rule for edit in edits for rule in rules_in_remark(edit))
        return fields, end, rules


def _with_edit_blanked(match: re.Match[str]) -> str:
    """Return a match with spaces for its comment or comma. Line ends stay, for error messages."""
    return match["strict"] + re.sub(".", " ", match["edit"])


def _lower_case_fields(pairs: list[tuple[str, object]]) -> Fields:
    """Return an object's fields with the keys in lower case, except for those in camel case.

    A repeated key is refused.
    """
    fields: Fields = {}
    for key, value in pairs:
        # A key such as "drawCount" is never one of ours. Its case is kept, so that an error
        # message can quote the key as it was written.
        name = key if _CAMEL_CASE.search(key) else key.strip().lower()
        if name in fields:
            raise DealError(f"the key {key!r:.24} is repeated")
        fields[name] = value
    return fields
