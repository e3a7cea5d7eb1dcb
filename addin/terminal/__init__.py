"""Answers, trees and progress as a terminal shows them."""
