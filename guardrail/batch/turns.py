from guardrail.transcripts.turns import read_turns as read_turns
