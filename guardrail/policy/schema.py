"""The shape of policy.yaml. The published JSON Schema is generated from it."""

from __future__ import annotations

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from guardrail.errors import Diagnostic, InputError, suggest
from guardrail.logic.values import Kind
from guardrail.policy.model import Role
from guardrail.policy.yaml_tree import YamlTree

MAX_RULES = 10_000
T = TypeVar("T")
S = TypeVar("S", bound="Shape")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _described(values: Any) -> Any:
    if isinstance(values, list) and all(isinstance(value, str) for value in values):
        return dict.fromkeys(values, "")
    return {k: v or "" for k, v in values.items()} if isinstance(values, dict) else values


def _tool_source(value: Any) -> Any:
    return {"path": "clock"} if _lower(value) == "clock" else value


Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
Name = Annotated[
    str, Field(pattern=r"^[^\s`\x00-\x1f]([^`\x00-\x1f]*[^\s`\x00-\x1f])?$", max_length=200)
]
Format = Annotated[Literal["1"], WithJsonSchema({"const": 1})]
Texts = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=list[str] | str)]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class SourceShape(Shape):
    document: str | None = None
    page: int | None = Field(None, ge=1)
    quote: str


Sources = Annotated[
    list[SourceShape],
    BeforeValidator(_listed, json_schema_input_type=list[SourceShape] | SourceShape),
]


class FromShape(Shape):
    value: Text | None = Field(None, description="An expression over records, `args` and results")
    tool: str | None = None
    path: str | None = Field(None, description="A JMESPath into the tool's result")
    key: str | None = Field(None, description="Only results for the same value of this key count")


class RecordShape(Shape):
    key: str | None = Field(None, description="The field that tells one record from another")
    from_: Texts = Field(alias="from", min_length=1, description="The tools that return it")
    source: Sources = []


class VariableShape(Shape):
    type: Annotated[Kind, BeforeValidator(_lower)]
    description: str = ""
    role: Annotated[Role, BeforeValidator(_lower)] | None = None
    unit: str | None = None
    min: Text | None = Field(None, description="What can exist, not what the policy allows")
    max: Text | None = Field(None, description="What can exist, not what the policy allows")
    values: Annotated[
        dict[Name, str],
        BeforeValidator(_described, json_schema_input_type=dict[str, str | None] | list[str]),
    ] = {}
    examples: Texts = []
    phrases: Texts = Field([], description="Ways of naming it, or of saying that a bool holds")
    value_phrases: dict[str, Texts] = Field(
        {}, description="Ways of saying each value of an enum, or `false` of a bool"
    )
    assume: Text | None = Field(None, description="An input's value when nobody speaks of it")
    otherwise: Text | None = Field(None, description="An outcome's value when no rule assigns one")
    constant: bool = Field(False, description="It does not change between an agent's steps")
    from_: Annotated[
        FromShape | None,
        BeforeValidator(_tool_source, json_schema_input_type=FromShape | Literal["clock"]),
    ] = Field(None, alias="from")
    source: Sources = []


class RuleShape(Shape):
    id: Name
    if_: Text | None = Field(None, alias="if")
    then: Text
    overrides: Texts = []
    source: Sources = []


class ActionShape(Shape):
    tool: Name
    arguments: dict[str, str] = Field({}, description="Tool argument to variable")
    after: Texts = Field([], description="One of these tools must have succeeded earlier")
    confirmed: bool = Field(False, description="The customer must have just agreed to it")
    writes: bool | None = Field(None, description="Whether it changes anything")
    says: Texts = Field([], description="The arguments that are said to the customer")
    allowed_if: Text | None = None
    required_if: Text | None = Field(None, description="When a conversation must have this call")
    sets: dict[str, Text] = {}
    followed_by: Texts = []
    source: Sources = []


class PropertyShape(Shape):
    id: Name
    holds: Text | None = Field(None, description="True for all inputs")
    always: Text | None = Field(None, description="True in every reachable state")
    each_step: Text | None = Field(None, description="True of every step; may use old(variable)")
    source: Sources = []


class OmissionShape(SourceShape):
    reason: str = ""


class PolicyShape(Shape):
    model_config = ConfigDict(title="policy.yaml")

    format: Format
    name: Name
    documents: Texts = []
    records: dict[Name, RecordShape] = {}
    variables: dict[Name, VariableShape] = {}
    rules: list[RuleShape] = []
    not_formalized: list[OmissionShape] = []
    initially: Text | None = None
    actions: list[ActionShape] = []
    properties: list[PropertyShape] = []


def _keys(shape: type[Shape]) -> set[str]:
    own = {field.alias or name for name, field in shape.model_fields.items()}
    return own.union(*map(_keys, shape.__subclasses__()))


def validate(shape: type[S], tree: YamlTree) -> S:
    """Reports every fault at once, each with its line."""
    data = tree.data
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if value is not None}
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        raise InputError(*(_diagnostic(tree, fault) for fault in error.errors())) from None


def _diagnostic(tree: YamlTree, fault: Any) -> Diagnostic:
    where = [part for part in fault["loc"] if part != "[key]"]
    key = next((f"`{part}`" for part in reversed(where) if isinstance(part, str)), "the file")
    match fault["type"]:
        case "missing":
            return tree.diagnostic(where, f"{key} is missing", f"add {key} here")
        case "extra_forbidden":
            help = (
                suggest(where[-1], _keys(Shape) - {where[-1]}) or "remove it, or check its indent"
            )
            return tree.diagnostic(where, f"{key} is not a key that belongs here", help)
        case "literal_error" if where == ["format"]:
            message = f"format {fault['input']} is not one that this version reads"
            return tree.diagnostic(where, message, "write `format: 1`, or upgrade the package")
        case "model_type" | "dict_type":
            return tree.diagnostic(where, f"{key} must hold keys and values", "check the indent")
        case "string_pattern_mismatch":
            help = "leave out backquotes, line breaks and spaces at either end"
            return tree.diagnostic(where, f"`{fault['input']}` cannot be a name", help)
        case "string_type" if fault["input"] is None:
            return tree.diagnostic(where, f"{key} is empty", "give it a value")
    message = fault["msg"].replace("Input should", "should").removeprefix("Value error, ")
    return tree.diagnostic(where, f"{key} {message}", "see docs/policy-language.md")
