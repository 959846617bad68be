"""Short ways to write a form."""


def element(kind, name, **properties):
    return {"type": kind, "name": name, **properties}


def text(name, **properties):
    return element("text", name, **properties)


def required(name, **properties):
    return text(name, isRequired=True, **properties)


def number(name, **properties):
    return text(name, inputType="number", **properties)


def radio(name, choices=("a", "b"), **properties):
    return element("radiogroup", name, choices=list(choices), **properties)


def formula(name, expression, **properties):
    return element("expression", name, expression=expression, **properties)


def column(name, kind="text", **properties):
    return {"name": name, "cellType": kind, **properties}


def matrix(name, *columns, **properties):
    return element("matrixdynamic", name, columns=list(columns), **{"rowCount": 1, **properties})


def panels(name, *elements, **properties):
    return element("paneldynamic", name, templateElements=list(elements), **properties)


def form(*elements, **properties):
    return {"elements": list(elements), **properties}


def paged(*pages, **properties):
    return {"pages": [{"elements": page} for page in pages], **properties}


def when_k_is_a(kind, target, **properties):
    return [{"type": kind, "expression": "{k} = 'a'", "setToName": target, **properties}]
