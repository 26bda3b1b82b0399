"""All knowledge of English: clauses, quantities, units and word lists."""
