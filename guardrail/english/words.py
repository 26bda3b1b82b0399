"""Closed classes of English words, and the forms that a word or a name takes."""

from __future__ import annotations

import re
from functools import lru_cache


def word_set(words: str) -> frozenset[str]:
    """Words with blanks between them. An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in words.split())


YES = word_set("yes yeah yep yup correct that's_right that's_correct")
NO = word_set("no nope incorrect not_yet not_right_now afraid_not i'm_afraid_not unfortunately_not")
# A yes when it is all that is said, and otherwise only good manners.
AGREEABLE = word_set(
    "sure sure_thing of_course absolutely certainly definitely no_problem ok okay go_ahead"
)

SUBJECTS = word_set("i you we he she it they there")
AUXILIARIES = word_set(
    "am is are was were do does did have has had will would can could may must should"
)
DEFINITE = word_set("the this that these those my your our his her their its")
PREPOSITIONS = word_set("of for to in on at by with from as into about during via upon")
QUESTION_WORDS = word_set("what which who when where why how")
NEGATORS = word_set("not no never none nothing without false non")
FUNCTION_WORDS = word_set(
    "a an any me us him herself himself them mine yours myself yourself be been being having and"
).union(SUBJECTS, AUXILIARIES, DEFINITE, PREPOSITIONS, QUESTION_WORDS)

_IRREGULAR = """
    be:was,were have:had do:did pay:paid buy:bought get:got,gotten take:took,taken give:gave,given
    go:went,gone come:came make:made send:sent spend:spent sell:sold hold:held keep:kept leave:left
    lose:lost break:broke,broken steal:stole,stolen drive:drove,driven fly:flew,flown meet:met
    freeze:froze,frozen bring:brought begin:began,begun choose:chose,chosen wear:wore,worn run:ran
    withdraw:withdrew,withdrawn ride:rode,ridden tell:told find:found lend:lent write:wrote,written
    forget:forgot,forgotten win:won eat:ate,eaten build:built teach:taught fall:fell,fallen
"""
_PRESENT = {
    past: verb
    for verb, _, forms in (entry.partition(":") for entry in _IRREGULAR.split())
    for past in forms.split(",")
}
_ENDING = re.compile(
    r"(?<=..)(?:(?<!e)ed|(?<=.[^e])ing|(?<=...)(?:ment|able)|(?<=...t)ion|(?<=....)ly)$"
)
_SHORT = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
_NAME_BREAK = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")


def split_name(name: str) -> str:
    """`dailyMealAllowance` and `daily_meal_allowance` as words."""
    return " ".join(_NAME_BREAK.sub(" ", name).lower().split())


def is_past(word: str) -> bool:
    return word in _PRESENT or (len(word) > 3 and word.endswith("ed") and word[-3] != "e")


@lru_cache(20_000)
def stem(word: str) -> str:
    """What the forms of a word in small letters share: "refunds", "refunded", "refundable"."""
    word = re.sub(r"(?<=..[^sui])s$", "", _PRESENT.get(word, word))
    root = _ENDING.sub("", word)
    root = root if re.search("[aeiouy]", root) else word
    if _SHORT.fullmatch(root) and word.removeprefix(root) in ("ed", "ing", "able"):
        return root + "e"  # "hired" is "hire", and "planned" is not "plane"
    root = re.sub(r"(?<=..)(?:ie|y)$", "i", root)
    root = root if _SHORT.fullmatch(root[:-1]) else re.sub(r"(?<=.[^e])e$", "", root)
    return re.sub(r"(?<=..)([^aeiou])\1$", r"\1", root).replace("iz", "is")
