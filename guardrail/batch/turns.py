from guardrail.transcripts import read_answers

read_turns = read_answers
