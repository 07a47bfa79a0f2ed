"""What the bot keeps, in SQLite or PostgreSQL through the same code."""
