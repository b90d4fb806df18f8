"""The default method: a sentence encoder retrieves senses, and a small learned ranker orders the words."""
