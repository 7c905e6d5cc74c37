"""Importing the folder of Off the Wall, another tool that keeps corrections. Nothing in it is written to.

It kept whole messages, under a hash of the directory in which they were typed. The hashes are matched against the
folders that we know, and each message is read again by our own detector.
"""
