from guardrail.transcripts.sources import opened as opened
