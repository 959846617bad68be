"""Random forms whose logic reads masked answers, carried choices and rows, and can end early."""

from functools import partial

from tests.surveyjs.elements import column, element, formula, matrix, number, panels, radio, text

GERMAN = {"decimalSeparator": ",", "thousandsSeparator": "."}
# A mask, a condition on its value, and a formula over it. @ stands for the name.
MASKS = [
    ("numeric", {}, "{@} > 1000", "{@} * 2"),
    ("numeric", GERMAN, "{@} <= 2500.5", "{@} + 1"),
    ("numeric", {"precision": 0, "thousandsSeparator": " "}, "{@} >= 999", "sum({@}, 1)"),
    ("currency", {"prefix": "$"}, "{@} > 1000", "{@} / 4"),
    ("currency", {"suffix": " €", **GERMAN}, "{@} < 500", "round({@} * 1.19, 2)"),
    ("pattern", {"pattern": "999-99"}, "{@} > 50000", "{@} + 1"),
    ("pattern", {"pattern": "aa 9/#"}, "{@} contains 'b7'", "'No. ' + {@}"),
    ("pattern", {"pattern": "+1 (999) 99"}, "{@} > 150000", "{@.length}"),
    ("datetime", {"pattern": "dd/mm/yyyy"}, "age({@}) >= 18", "age({@})"),
    ("datetime", {"pattern": "m/d/yy"}, "{@} < '2016-01-01'", "getYear({@})"),
    ("datetime", {"pattern": "dd.mm.yyyy HH:MM"}, "year({@}) > 2010", "month({@})"),
    ("datetime", {"pattern": "HH:MM"}, "{@} >= '13:00'", "'At ' + {@}"),
]
FRUIT = ["fig", "pear", "plum"]
INLINE_OTHER = [{"showCommentArea": True}, {"storeOthersAsComment": False}, {}]


def masked(rng, masks=MASKS):
    mask_type, settings, condition, amount = rng.choice(masks)
    settings = {**settings, "saveMaskedValue": rng.random() < 0.8}
    return {"maskType": mask_type, "maskSettings": settings}, condition, amount


# Each of these gives elements, the conditions that they allow, and the formulas.


def masked_question(rng, name):
    mask, condition, amount = masked(rng)
    validators = [{"type": "expression", "expression": f"{{{name}}} empty or {condition}"}]
    checked = {"validators": validators} if rng.random() < 0.2 else {}
    if mask["maskType"] in ("numeric", "currency") and rng.random() < 0.3:
        checked = {"validators": [{"type": "numeric", "minValue": 100}]}
    if rng.random() < 0.7:
        return [text(name, **mask, **checked)], [condition], [amount]
    fields = element("multipletext", name, items=[{"name": "x", **mask}])
    return [fields], [condition.replace("@", "@.x")], [amount.replace("@", "@.x")]


def masked_copy(rng, name):
    mask, condition, _ = masked(rng, MASKS[:5])
    copy = text(name, readOnly=True, setValueExpression=f"{{{name}n}} * 250.5", **mask)
    return [number(f"{name}n"), copy], [condition], ["{@} + 1"]


def carried_choices(rng, name):
    kind = rng.choice(["checkbox", "checkbox", "tagbox", "radiogroup"])
    origin = element(kind, name, choices=FRUIT, showOtherItem=True, **rng.choice(INLINE_OTHER))
    carrier = element(
        rng.choice(["radiogroup", "dropdown", "checkbox", "ranking"]),
        f"{name}c",
        choicesFromQuestion=name,
        choicesFromQuestionMode=rng.choice(["selected", "selected", "unselected", "all"]),
        hideIfChoicesEmpty=True,
        isRequired=rng.random() < 0.5,
    )
    last = radio(f"{name}d", [], choicesFromQuestion=f"{name}c", choicesFromQuestionMode="selected")
    conditions = ["{@} contains 'fig'", "{@c} contains 'other'", "{@c} notempty"]
    # survey-core can leave stale choices in a question that carries them from a ranking.
    count = 2 if carrier["type"] == "ranking" else rng.randint(2, 3)
    return [origin, carrier, last][:count], conditions, []


def rows(rng, name, *, has_own_cells):
    mask, condition, amount = masked(rng, MASKS[:5])
    total = {"totalType": rng.choice(["sum", "count", "max", "avg"])}
    cell = column("x", **rng.choice([mask, {"inputType": "number"}]), **rng.choice([total, {}]))
    cell["isRequired"] = rng.random() < 0.2
    computed = column("y", "expression", expression=amount.replace("@", "row.x"), totalType="sum")
    fee = column("fee", inputType="number", defaultValue=5, readOnly=rng.random() < 0.5, **total)
    columns = [cell, *rng.sample([computed, fee], rng.randint(0, 2) * has_own_cells)]
    shape, first = rng.choice(["dynamic", "fixed", "panels"]), "@[0].x"
    if shape == "dynamic":
        # With every row removed, a required column asks for nothing.
        least = 1 if cell["isRequired"] else rng.randint(0, 1)
        question = matrix(name, *columns, rowCount=2, minRowCount=least)
    elif shape == "fixed":
        question, first = element("matrixdropdown", name, columns=columns, rows=["r", "s"]), "@.r.x"
    else:
        inner = text("x", **mask), formula("y", amount.replace("@", "panel.x"))
        question = panels(
            name, *inner[: 1 + has_own_cells], panelCount=1, minPanelCount=rng.randint(0, 1)
        )
    amounts = [f"sumInArray({{@}}, '{rng.choice(columns)['name']}')", amount.replace("@", first)]
    return [question], [condition.replace("@", first)], amounts


def plain(rng, name):
    if rng.random() < 0.5:
        return [radio(name, isRequired=rng.random() < 0.5)], ["{@} = 'a'", "{@} = 'b'"], []
    default = {"defaultValue": 1} if rng.random() < 0.3 else {}
    return [number(name, **default)], ["{@} > 2"], ["{@} * 9.99"]


def a_form(rng, *, has_own_cells=True):
    """Each rule reads only what comes before it.

    `has_own_cells` gives rows defaults and formulas. Whether a browser fills those in on a page
    that it never shows depends on what happens to read them.
    """
    table = partial(rows, has_own_cells=has_own_cells)
    pages, conditions, amounts, triggers = [], [], [], []
    for page in range(3):
        elements, own_conditions = [], []
        for index in range(2):
            name = f"q{page}{index}"
            make = rng.choice([masked_question, masked_copy, carried_choices, table, table, plain])
            made, new_conditions, new_amounts = make(rng, name)
            for each in made:
                for validator in each.get("validators", ()):
                    if "expression" in validator:
                        validator["expression"] = validator["expression"].replace("@", name)
            elements += made
            own_conditions += [each.replace("@", name) for each in new_conditions]
            amounts += [each.replace("@", name) for each in new_amounts]
        conditions += own_conditions
        elements.append(text(f"why{page}", visibleIf=rng.choice(conditions), isRequired=True))
        elements += [formula(f"e{page}{i}", each) for i, each in enumerate(amounts[-2:])]
        elements.append(radio(f"go{page}", ["on", "further", "stop"], isRequired=True))
        pages.append({"name": f"page{page}", "elements": elements})
        if page and rng.random() < 0.3:
            pages[-1]["visibleIf"] = f"{{go{page - 1}}} != 'further'"
        if page < 2 and rng.random() < 0.7:
            triggers.append({"type": "complete", "expression": f"{{go{page}}} = 'stop'"})
    summed = [{"name": "last", "expression": each, "includeIntoResult": True} for each in amounts]
    return {"pages": pages, "triggers": triggers, "calculatedValues": summed[-1:]}
