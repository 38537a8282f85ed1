"""Results for people: terminal tables, a replay in words, figures and pages."""
