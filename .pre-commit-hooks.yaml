- id: waypost-check
  name: Waypost
  description: Stop a commit that brings back a dead end or breaks a card.
  entry: waypost check --pre-commit
  language: python
  require_serial: true
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
