"""What the model replies: a piece of a policy that cites sentences by number.

Code copies the quotes out of the document, so a model can neither misquote nor invent one.
"""

from __future__ import annotations

from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from guardrail.logic.values import Kind
from guardrail.models.completions import Reply, parse_json


def _spelt(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool | int | float) else value


Text = Annotated[str, BeforeValidator(_spelt)]


class Part(BaseModel):
    model_config = ConfigDict(populate_by_name=True, frozen=True)


class DraftValue(Part):
    name: Text
    description: str = ""
    phrases: list[str] = []


class DraftVariable(Part):
    name: str
    role: Literal["input", "outcome"]
    type: Kind
    description: str
    unit: str | None = None
    min: Text | None = None
    max: Text | None = None
    values: list[DraftValue] = []
    examples: list[str] = []
    phrases: list[str] = []
    false_phrases: list[str] = []
    assume: Text | None = None
    cite: list[int] = []


class DraftRule(Part):
    id: str
    cite: list[int] = []
    if_: Text | None = Field(None, alias="if")
    then: Text
    overrides: list[str] = []


class DraftDefault(Part):
    outcome: str
    value: Text
    cite: list[int] = []


class DraftOmission(Part):
    cite: list[int]
    reason: str


class Draft(Part):
    variables: list[DraftVariable] = []
    rules: list[DraftRule] = []
    defaults: list[DraftDefault] = []
    not_formalized: list[DraftOmission] = []
    remove: list[str] = []

    def patched(self, patch: Draft) -> Draft:
        """With the patch's items in place of those of the same name."""
        gone = set(patch.remove)
        defaults_gone = gone | {name.removeprefix("default:") for name in gone}
        return Draft(
            variables=_replace(self.variables, patch.variables, "name", gone),
            rules=_replace(self.rules, patch.rules, "id", gone),
            defaults=_replace(self.defaults, patch.defaults, "outcome", defaults_gone),
            not_formalized=self.not_formalized
            + [entry for entry in patch.not_formalized if entry not in self.not_formalized],
        )


P = TypeVar("P", bound=Part)


def _replace(old: list[P], new: list[P], key: str, gone: set[str]) -> list[P]:
    names = {getattr(part, key) for part in new}
    places = {getattr(part, key): index for index, part in enumerate(old)}
    kept = [part for part in old if getattr(part, key) not in gone | names]
    return sorted(kept + new, key=lambda part: places.get(getattr(part, key), len(old)))


def read_reply(reply: Reply, shape: type[P]) -> P | str:
    """What was asked for, or why the reply is not that."""
    if reply.problem:
        return reply.problem
    data = parse_json(reply.text)
    if not isinstance(data, dict) or not data.keys() & shape.model_fields.keys():
        return "the reply is not a JSON object in the format asked for"
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:10])
        return f"the reply is not in the format asked for ({'; '.join(faults)})"


@cache
def reply_schema(reply: type[Part]) -> dict[str, Any]:
    """Strict: every field is required, and there are no others."""
    schema = reply.model_json_schema()
    for shape in (schema, *schema["$defs"].values()):
        del shape["title"]
        shape.update(required=list(shape["properties"]), additionalProperties=False)
        for field in shape["properties"].values():
            field.pop("title", None)
            field.pop("default", None)
    return schema
