"""Policies for agents: drafting from tools and samples, lints, cases and wording."""
