"""The balance report: a file a section. Sections are made of plain blocks, which become HTML or Markdown."""
