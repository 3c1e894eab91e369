"""Macro-F1 on homepage2vec-crowd, whose 14 classes are Curlie's."""

import numpy as np

from quality import product, sets
from topics.taxonomy import SEPARATOR

LEAST_CONFIDENCE = 0.25  # a row gets the classes of its first category, and of any other that is this sure
# Model-written. Each class stands for these IAB v3 subtrees and filtering categories.
CLASSES = {
    "Arts": ["Entertainment", "Fine Art", "Books and Literature", "Genres", "Pop Culture"],
    "Business": ["Business and Finance", "Real Estate", "Careers", "Personal Finance", "Business"],
    "Computers": ["Technology & Computing"],
    "Games": ["Video Gaming", "Hobbies & Interests > Games and Puzzles", "Gambling"],
    "Health": ["Medical Health", "Healthy Living"],
    "Home": ["Home & Garden", "Food & Drink > Cooking", "Family and Relationships > Parenting"],
    "Kids_and_Teens": [
        "Education > Primary Education",
        "Education > Secondary Education",
        "Education > Early Childhood Education",
        "Genres > Family/Children",
        "Shopping > Children's Games and Toys",
    ],
    "News": ["News/Media"],
    "Recreation": ["Travel", "Attractions", "Hobbies & Interests", "Pets", "Food & Drink", "Automotive"],
    "Reference": ["Education", "Education/Reference"],
    "Science": ["Science"],
    "Shopping": ["Shopping", "Style & Fashion"],
    "Society": ["Politics", "Law", "Religion & Spirituality", "Government", "Community Sites"],
    "Sports": ["Sports"],
}


def macro_f1(half: str) -> tuple[float, int]:
    """Return the score and the number of rows."""
    rows = [row for row in sets.dev_rows("homepage2vec-crowd", half) if row["text"].strip()]
    given = []
    for answer in product.categorize([row["text"] for row in rows]):
        lists = (answer.get("categories", []), answer.get("filtering_categories", []))
        names = [
            c["name"] for found in lists for i, c in enumerate(found) if i == 0 or c["confidence"] >= LEAST_CONFIDENCE
        ]
        given.append(
            [
                any((n + SEPARATOR).startswith(root + SEPARATOR) for n in names for root in roots)
                for roots in CLASSES.values()
            ]
        )
    predicted, true = np.array(given), np.array([[name in row["labels"] for name in CLASSES] for row in rows])
    return float(np.mean(2 * (predicted & true).sum(0) / np.maximum(predicted.sum(0) + true.sum(0), 1))), len(rows)
