"""Questions about a decision log: is it whole, and what would another policy have decided?"""
