"""The grammar of pasted answer lists.

    list  = (heading | item | other line)*
    item  = label? body
    label = reference (joiner reference)*       4, 4a, 4 Across, A4, 5 & 2 down
    body  = clue, enumeration, answer and comment: any of them, in any order

`paragraphs` and `tables` put one item on each line, `headings` gives the lines their directions and `items`
groups them. `spots` finds what could be the answer in a body, `style` lets the whole list decide which it is,
and `links` shares out answers that run through several entries.
"""
