"""Does weighting or resampling help?"""
