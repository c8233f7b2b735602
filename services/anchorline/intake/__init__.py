"""The intake: reads what publishers submit."""
