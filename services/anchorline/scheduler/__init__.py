"""The scheduler: decides which URL is fetched next, and what each answer means."""
