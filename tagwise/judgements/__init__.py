"""What people say of names: answers, passages, corrections and causes, and their undo."""
