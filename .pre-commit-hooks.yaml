- id: blindread
  name: blindread
  description: Have the staged documents and translations read blind, and fail on a major note.
  entry: blindread review --fail-on major
  language: python
  # Suffixes that mostly mean settings or code (.json, .yaml, .xml, .txt, .html, .csv) are for each project to add.
  files: (?i)\.(md|markdown|mdx|po|xlf|xliff|arb|strings|xcstrings|srt|vtt|docx)$
  require_serial: true
