"""A page in which to edit and explore a program, with Python running in the browser.

site       its files, and the server that only hands them out
running    what Python does in the browser when Run is pressed
"""
