"""The player that learns. Start at deciding.py, which is an asker; practice.py improves its weights."""
