- id: testworth
  name: testworth
  description: Stops a commit that adds or changes a test which should be fixed or deleted.
  entry: testworth audit --staged
  args: [--fail-on=fix]
  language: python
  pass_filenames: false
  files: '(?i)\.(py|[cm]?[jt]s|[jt]sx|go|java)$'
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
