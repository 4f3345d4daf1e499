"""Solve every eye space of up to seven points anew, and replace the database in the package."""

from haengma import storage
from haengma.patterns.eyespaces import FILE
from recipes.eye_spaces.solving import solve_spaces

spaces = solve_spaces()
storage.save(FILE, {"spaces": spaces}, {"kind": "eye spaces"})
print(f"Wrote {len(spaces):,} spaces, counting each orientation, to {FILE}.")
