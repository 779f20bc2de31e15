"""Putting texts in an order in which similar ones come together."""

import numpy as np

MAX_TEXT_LENGTH = 5_000


def similar_order(texts: list[str]) -> list[int]:
    """Indexes: the longest text, and then always the nearest of the rest by TF-IDF of words."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    # The sign at the start gives an empty text a word too.
    words = TfidfVectorizer(token_pattern=r"\w+|\S", sublinear_tf=True)
    vectors = words.fit_transform([f"^ {text[:MAX_TEXT_LENGTH]}" for text in texts])
    order = [max(range(len(texts)), key=lambda index: len(texts[index]))]
    used = np.zeros(len(texts), bool)
    while len(order) < len(texts):
        used[order[-1]] = True
        nearness = vectors @ vectors[order[-1]].toarray().ravel()
        order.append(int(np.where(used, -1, nearness).argmax()))
    return order
