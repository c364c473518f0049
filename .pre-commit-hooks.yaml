- id: cerrojo-check
  name: cerrojo check
  description: Find what is broken, stale or only looks enforced in a coding agent's instructions, settings and hooks.
  entry: cerrojo check
  language: node
  # Moving or deleting any file can leave an instruction stale.
  always_run: true
  pass_filenames: false
