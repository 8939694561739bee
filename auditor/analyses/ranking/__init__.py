"""Does the model do better than chance?"""
