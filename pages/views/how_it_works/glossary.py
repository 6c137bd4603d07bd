"""The Glossary tab."""

import streamlit as st

from cigar_core.settings.methods import METHODS
from pages.common.layout import grid

GLOSSARY = {
    "The search": {
        "Genetic algorithm (GA)": "A way to solve a problem by breeding answers: keep the better "
        "ones, mix them, change them a little, and go round again.",
        "Solution, individual, genome": "One possible answer, written as a row of numbers. Each "
        "number is a gene.",
        "Fitness": "How good an answer is.",
        "Population": "The answers that are competing at one time.",
        "Generation": "One round of breeding.",
        "Crossover": "Making a child from parts of two parents.",
        "Mutation": "A small random change to a child.",
        "Try, evaluation": "Scoring one answer. Every method gets the same number of tries.",
    },
    "The memory": {
        "CIGAR": "Case-Injected Genetic AlgoRithm: a GA with a memory.",
        "Case": "An answer kept for later, as a cook keeps a recipe that worked. Whenever a search "
        "finds its best answer so far, that answer is stored as a case, to be tried on later "
        "problems. On the Explain page the word has another meaning: see below.",
        "Case base": "The memory: all the cases so far.",
        "Injection": "Putting cases into the population, in place of some of its members.",
        "Seeding": "Injecting only once, into the very first population.",
        "Similarity": "How much two answers have in common, from 0 to 100%.",
        "Descendant": "An answer that has an injected case in its family tree.",
    },
    "The experiments": {
        "Stream": "Problems that are solved one after another.",
        "Run": "One method's search on one problem.",
        "Repeat": "The whole stream once more, with new luck and an empty memory.",
        "Baseline": "The method that others are measured against, usually the plain GA.",
        "Control": "A method with one ingredient removed or swapped, to see if it mattered.",
        "Gain": "How much better than the baseline a method did on the very same problems.",
        "Sweep": "The same experiment for several values of a setting.",
        "95% interval": "The range in which the true average plausibly lies. If a gain's interval "
        "includes zero, the gain could be luck.",
        "p": "How often luck alone would give a difference this large. Below 0.05 counts as clear.",
        "Random seed": "The number that fixes all the luck, so that a result can be had again.",
    },
    "Explaining a run": {
        "The answer": "The best solution that a run found.",
        "Case, on the Explain page": "Not one stored answer, but a group of similar solutions from "
        "one run. Case 0 holds them all, and splits again and again into smaller groups.",
        "Schema": "The pattern that a group of solutions shares, with a star wherever they differ. "
        "The solutions 1100 and 1110 have the schema 11\\*0. If a group scores well, its schema "
        "hints at which genes are the reason.",
        "Elected schema": "The same by majority: a gene is kept if most of the group agree on it.",
        "Weight, order, longevity": "How many solutions a group holds, on how many genes they all "
        "agree, and how many generations lie between its oldest and its youngest.",
        "Fixed gene": "One on which nearly the whole population has come to agree with the answer.",
        "Building block": "A few genes that work together, so that they must be judged as a set.",
    },
    "The methods": {method.label: method.help for method in METHODS.values()},
}


def show() -> None:
    st.title("Glossary", anchor=False)
    for column, (topic, terms) in grid(GLOSSARY.items(), 2, gap="large"):
        with column:
            st.subheader(topic, anchor=False)
            st.markdown("\n\n".join(f"**{term}.** {meaning}" for term, meaning in terms.items()))
