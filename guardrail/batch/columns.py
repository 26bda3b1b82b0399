from guardrail.transcripts.columns import Columns as Columns
