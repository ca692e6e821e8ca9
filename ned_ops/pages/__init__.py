"""What a page shares with other pages: its site's boilerplate, or all of its text."""
