from guardrail.transcripts import Columns as Columns
