"""What hosts the services: storage, child processes and the loops that drive them."""
