"""The OpenAPI description of the routes."""

from __future__ import annotations

from guardrail.chat.drivers import Json
from guardrail.results import Result

_TEXT, _OBJECT = {"type": "string"}, {"type": "object"}
_LIST = {"type": "array", "items": _OBJECT}
_POLICY = _TEXT | {"description": "Needed where the server holds several policies."}
_FACTS = _OBJECT | {"description": "Trusted values of variables, by name."}
_ERRORS = {
    "400": "The body is malformed, or asks for something that cannot be checked.",
    "401": "The API key is missing or wrong.",
    "404": "There is no such policy.",
    "413": "The body is over 2 MB.",
    "503": "The queue is full, or the check could not be finished.",
}


def describe(*, keyed: bool) -> Json:
    result = Result.model_json_schema(
        mode="serialization", ref_template="#/components/schemas/{model}"
    )
    shared = result.pop("$defs")
    result["properties"]["id"] = {"description": "The request's own `id`, if it had one."}
    error = _object(error=_object(message=_TEXT, type=_TEXT, param={}, code={}))
    return {
        "openapi": "3.1.0",
        "info": {"title": "guardrail", "version": "1"},
        "security": [{"key": []}] if keyed else [],
        "paths": _paths(),
        "components": {
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            "schemas": {**shared, "Result": result, "Report": _report(), "Error": error},
        },
    }


def _paths() -> Json:
    record = _object(
        id={},
        conversation=_TEXT,
        policy=_POLICY,
        question=_TEXT,
        answer=_TEXT,
        messages=_LIST,
        facts=_FACTS,
    )
    options = _object(policy=_POLICY, facts=_FACTS, conversation=_TEXT)
    apply = _post(
        "Amazon Bedrock's ApplyGuardrail",
        _object(source={"enum": ["INPUT", "OUTPUT"]}, content=_LIST),
        _object(action={"const": "NONE"}, usage=_OBJECT, outputs=_LIST, assessments=_LIST),
        _object(message=_TEXT),
    )
    in_path = {"in": "path", "required": True, "schema": _TEXT}
    apply["parameters"] = [{"name": name, **in_path} for name in ("name", "version")]
    return {
        "/check": _post("Check an answer", record, _ref("Result"), _ref("Error")),
        "/v1/chat/completions": _proxied(
            "OpenAI's Chat Completions, checked",
            _object(model=_TEXT, messages=_LIST, guardrail=options),
        ),
        "/v1/responses": _proxied(
            "OpenAI's Responses, checked", _object(model=_TEXT, input={}, guardrail=options)
        ),
        "/v1/messages": _proxied(
            "Anthropic's Messages, checked", _object(model=_TEXT, messages=_LIST, guardrail=options)
        ),
        "/v1/models": _get("The upstream's models"),
        "/guardrail/{name}/version/{version}/apply": apply,
        "/reload": _post(
            "Take the policies as they now stand", _OBJECT, _object(policies=_OBJECT), _ref("Error")
        ),
        "/health": _get("Whether the server is up", security=[]),
        "/metrics": _get("Prometheus metrics"),
        "/openapi.json": _get("This description"),
    }


def _report() -> Json:
    verdict = {"anyOf": [_ref("Verdict"), {"type": "null"}]}
    action = {"enum": ["pass", "rewrite", "block"]}
    return _object(id=_TEXT, verdict=verdict, action=action, policy=_ref("PolicyStamp"))


def _proxied(summary: str, body: Json) -> Json:
    path = _post(summary, body, _object(guardrail=_ref("Report")), _ref("Error"))
    responses = path["post"]["responses"]
    responses["200"]["content"]["text/event-stream"] = {"schema": _TEXT}
    names = ("X-Guardrail-Verdict", "X-Guardrail-Action")
    responses["200"]["headers"] = {name: {"schema": _TEXT} for name in names}
    responses["default"] = {"description": "The upstream failed.", **_json(_ref("Error"))}
    return path


def _post(summary: str, body: Json, reply: Json, error: Json) -> Json:
    responses = {status: {"description": why, **_json(error)} for status, why in _ERRORS.items()}
    responses["200"] = {"description": "The reply, whatever the verdict.", **_json(reply)}
    request = {"required": True, **_json(body)}
    return {"post": {"summary": summary, "requestBody": request, "responses": responses}}


def _get(summary: str, **more: object) -> Json:
    return {"get": {"summary": summary, "responses": {"200": {"description": "OK"}}, **more}}


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


def _object(**properties: object) -> Json:
    return {"type": "object", "properties": properties}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}
