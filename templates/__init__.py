"""The layouts, sections, terms, findings and styles that reports are made of."""
