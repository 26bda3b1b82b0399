"""Holding what an agent did, in traces and transcripts, to a policy's actions."""
