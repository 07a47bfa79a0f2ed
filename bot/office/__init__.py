"""The extension office: its records, its advisers and what they teach."""
