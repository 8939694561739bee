"""What do its decisions cost?"""
