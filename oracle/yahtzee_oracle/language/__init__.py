"""The rule language: from the text of rule files to one typed tree."""
