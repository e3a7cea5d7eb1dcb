"""Distil the local reasoner's word vectors from a sentence encoder.

    python benchmarks/training/vocabulary.py /usr/share/dict/american-english

Needs onnxruntime, tokenizers and huggingface_hub, and downloads about 100 MB. The words are those of a
spelling list (SCOWL, Debian's wamerican) and of three tokenizers, whose order says how rare a word is and
whose capitals say which are names.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from cellcite.plugins.local.lexicon import DIMENSIONS, ENTRY, STEM_BYTES
from cellcite.plugins.local.words import DATA, listed, stem

ENCODER = "Xenova/all-MiniLM-L6-v2"
BATCH = 256
WORD = re.compile(r"[A-Za-z][a-z]{1,19}")


def published(model: str, name: str) -> str:
    return Path(hf_hub_download(model, name)).read_text(encoding="utf-8")


def gather(spelling_list: Path) -> dict[str, tuple[str, float, bool]]:
    """For each stem: its commonest spelling, its rarity, and whether it is an ordinary word."""
    pieces = json.loads(published("FacebookAI/roberta-base", "vocab.json"))
    news = [piece[1:] for piece in sorted(pieces, key=pieces.get) if piece.startswith("Ġ")]
    cased = published("google-bert/bert-base-cased", "vocab.txt").split()
    uncased = published("google-bert/bert-base-uncased", "vocab.txt").split()
    ours = [
        w for name in ("thesaurus.txt", "cues.txt") for _, ps in listed(name) for p in ps for w in p.split()
    ]
    spelt = [word for word in spelling_list.read_text(encoding="utf-8").split() if word.islower()]
    # Short pieces of a byte-pair vocabulary are mostly the beginnings of words.
    whole = {word.lower() for word in (*cased, *uncased, *ours)}
    news = [word for word in news if len(word) > 5 or word.lower() in whole]
    ordinary = {stem(word) for word in (*news, *cased, *ours, *spelt) if word.islower()}
    ordinary -= {stem(word.lower()) for word in cased if word.istitle()} - {
        stem(word) for word in (*news, *cased, *ours)
    }
    found: dict[str, tuple[str, float, bool]] = {}
    for rank, word in enumerate(
        word.lower() for word in (*news, *uncased, *cased, *ours, *spelt) if WORD.fullmatch(word)
    ):
        rarity = min(1.0, np.log1p(rank / 30) / np.log1p(1000))
        found.setdefault(stem(word)[:STEM_BYTES], (word, rarity, stem(word) in ordinary))
    return dict(sorted(found.items()))


def encode(words: list[str]) -> np.ndarray:
    tokenizer = Tokenizer.from_str(published(ENCODER, "tokenizer.json"))
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"), options)
    order = np.argsort([len(tokenizer.encode(word)) for word in words], kind="stable")
    vectors = []
    for start in range(0, len(words), BATCH):
        batch = tokenizer.encode_batch([words[i] for i in order[start : start + BATCH]])
        ids, mask = np.array([each.ids for each in batch]), np.array([each.attention_mask for each in batch])
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})[0]
        vectors.append((states * mask[..., None]).sum(axis=1))
    return unit(np.concatenate(vectors)[np.argsort(order)])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    found = gather(Path(sys.argv[1]))
    words, rarity, ordinary = zip(*found.values(), strict=True)
    vectors = encode(list(words))
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1]
    reduced = vectors @ axes[:, :DIMENSIONS]
    table = np.zeros(len(words), ENTRY)
    table["vector"] = np.round(127 * reduced / np.abs(reduced).max(axis=1, keepdims=True))
    table["rarity"], table["ordinary"] = np.round(255 * np.array(rarity)), ordinary
    np.save(DATA / "stems.npy", np.array(list(found), f"S{STEM_BYTES}"))
    np.save(DATA / "vectors.npy", table)
    print(f"{len(words)} words, {sum(ordinary)} of them ordinary")


if __name__ == "__main__":
    main()
