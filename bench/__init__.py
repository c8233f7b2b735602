"""Benchmarks. All their traffic goes to servers that they start on loopback."""
