"""Makes a question, a verdict or a plan out of what was retrieved."""
