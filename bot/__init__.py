"""Everything that meets people or the outside."""
