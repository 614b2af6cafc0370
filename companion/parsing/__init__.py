"""Words to meanings."""
