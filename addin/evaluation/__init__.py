"""Compares reasoners, builders and models on questions with known answers."""
