"""The API's reference page, drawn on the server from its OpenAPI document."""

import json
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from authoring.api.root import CALLS_A_MINUTE, api

Json = dict[str, Any]

_LIMITS = {"minimum": "at least", "maximum": "at most", "maxLength": "length at most", "maxItems": "at most"}


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    document = api.get_openapi_schema()
    shapes = document["components"]["schemas"]
    operations = [
        _operation(request, path, method, operation, shapes)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    ]
    context = {
        "operations": operations,
        "shapes": {name: _fields(shape) for name, shape in sorted(shapes.items())},
        "calls_a_minute": CALLS_A_MINUTE,
    }
    return render(request, "api/reference.html", context)


def _operation(request: HttpRequest, path: str, method: str, operation: Json, shapes: Json) -> Json:
    status, answer = min(operation["responses"].items())
    content = operation.get("requestBody", {}).get("content", {})
    body: Json = next((each["schema"] for each in content.values()), {})
    query = [each for each in operation["parameters"] if each["in"] == "query"]
    fields = _fields(_resolve(body, shapes)) + _fields(
        {"properties": {each["name"]: each["schema"] for each in query}}
    )
    url = f"{request.scheme}://{request.get_host()}{path}"
    command = f'curl -X {method.upper()} {url} \\\n  -H "Authorization: Bearer $TOKEN"'
    if "application/json" in content:
        command += f" \\\n  -H 'Content-Type: application/json' -d '{json.dumps(_example(body, shapes))}'"
    elif content:
        command += " -F file=@responses.csv"
    shape = answer.get("content", {}).get("application/json")
    return operation | {
        "tag": operation["tags"][0],
        "method": method.upper(),
        "path": path,
        "fields": fields,
        "command": command,
        "status": status,
        "answer": _kind(shape["schema"]) if shape else {"text": "a file"},
    }


def _resolve(schema: Json, shapes: Json) -> Json:
    resolved: Json = shapes[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return resolved


def _fields(schema: Json) -> list[Json]:
    return [
        {
            "name": name,
            "kind": _kind(field),
            "required": name in schema.get("required", ()),
            "description": field.get("description", ""),
            "limits": [f"{words} {field[key]:,}" for key, words in _LIMITS.items() if key in field]
            + [
                f"default {json.dumps(field['default'])}"
                for _ in [field]
                if field.get("default") not in (None, "")
            ],
        }
        for name, field in schema.get("properties", {}).items()
    ]


def _kind(schema: Json) -> dict[str, str]:
    """A type in words, and the shape that it links to, if any."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return {"text": name, "shape": name}
    if "anyOf" in schema:
        options = [_kind(option) for option in schema["anyOf"]]
        return options[0] | {"text": " or ".join(option["text"] for option in options)}
    if "items" in schema:
        inner = _kind(schema["items"])
        return inner | {"text": f"list of {inner['text']}"}
    return {"text": " | ".join(map(json.dumps, schema.get("enum", ()))) or schema.get("type", "any")}


def _example(schema: Json, shapes: Json) -> object:
    schema = _resolve(schema, shapes)
    if "examples" in schema:
        return schema["examples"][0]
    if "items" in schema:
        return [_example(schema["items"], shapes)]
    fields = schema["properties"].items()
    return {
        name: _example(field, shapes)
        for name, field in fields
        if "examples" in field or name in schema.get("required", ())
    }
