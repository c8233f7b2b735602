"""The Kafka runtime: each service in processes of its own."""
