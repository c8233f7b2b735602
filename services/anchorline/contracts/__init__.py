"""What services agree on: records, topics, shapes, stores and outcomes."""
