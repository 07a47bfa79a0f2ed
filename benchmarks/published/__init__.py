"""The five published methods: their figures beside ours. `python -m benchmarks.published DATA`"""

Row = tuple[str, str, str]
"""What was measured, the published figure, and ours."""
