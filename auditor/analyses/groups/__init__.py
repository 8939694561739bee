"""Does it treat groups alike?"""
