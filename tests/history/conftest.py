import pytest

from guardrail.policy.loading import load_policy
from guardrail.policy.review import Review, save_review, signature
from tests.chat.conftest import bot, plain  # noqa: F401


@pytest.fixture
def edit():
    """Change a policy's text, and approve it unless told not to."""

    def change(folder, old, new, approve=True):
        file = folder / "policy.yaml"
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
        if approve:
            policy, review = load_policy(folder), Review()
            review.sign(policy, policy.items, "approved", "test")
            review.policy = signature("approved", policy.digest, "test")
            save_review(policy, review)
        return folder

    return change
