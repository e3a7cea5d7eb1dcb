"""astra"""
