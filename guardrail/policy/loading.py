"""Finding and reading a policy folder."""

from __future__ import annotations

from importlib import resources
from os import PathLike
from pathlib import Path

from guardrail.errors import Diagnostic, InputError, suggest
from guardrail.files import read_text
from guardrail.policy.building import build
from guardrail.policy.collector import collector_paused
from guardrail.policy.model import Policy
from guardrail.policy.schema import MAX_RULES, PolicyShape, validate
from guardrail.policy.yaml_tree import read_yaml

EXAMPLE = "example:"


def examples() -> dict[str, Path]:
    root = Path(str(resources.files("guardrail._policies")))
    return {file.parent.name: file.parent for file in sorted(root.glob("*/policy.yaml"))}


def policy_folder(where: str | PathLike[str]) -> Path:
    """`where` is a folder, its policy.yaml, or `example:NAME`."""
    if str(where).startswith(EXAMPLE):
        name, bundled = str(where).removeprefix(EXAMPLE), examples()
        if name not in bundled:
            help = suggest(name, bundled) or "the examples are " + ", ".join(bundled)
            raise InputError(Diagnostic(f"there is no bundled policy `{name}`", help=help))
        return bundled[name]
    path = Path(where)
    folder = path.parent if path.name == "policy.yaml" else path
    if not (folder / "policy.yaml").is_file():
        help = "make one with `guardrail extract` or `guardrail import`, or try example:leave"
        raise InputError(Diagnostic("is not a folder with a policy.yaml", str(where), help=help))
    return folder


def load_policy(where: str | PathLike[str]) -> Policy:
    """The policy as it stands, approved or not."""
    folder = policy_folder(where)
    return parse_policy(read_text(folder / "policy.yaml"), folder)


@collector_paused()
def parse_policy(text: str, folder: Path) -> Policy:
    """`text` as the policy.yaml of `folder`, where its documents are."""
    tree = read_yaml(text, str(folder / "policy.yaml"))
    rules = tree.data.get("rules") if isinstance(tree.data, dict) else None
    if isinstance(rules, list) and len(rules) > MAX_RULES:
        message = f"has {len(rules):,} rules; the limit is {MAX_RULES:,}"
        raise InputError(
            tree.diagnostic(("rules", MAX_RULES), message, "split the policy by topic")
        )
    return build(validate(PolicyShape, tree), tree, folder)
