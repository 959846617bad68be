"""Real forms, with what survey-core sent for them, all the way to the CSV."""

import json


def by_value_name(container):
    found = {}
    for name in ("pages", "elements", "questions"):
        for element in container.get(name, ()):
            if name == "pages" or element["type"] == "panel":
                found |= by_value_name(element)
            else:
                found[element.get("valueName", element.get("name"))] = element
    return found


def expected_cells(question, answer):
    """The documented rules, stated again without the exporter's code."""
    name, kind = question["name"].strip(), question["type"]
    if kind in ("checkbox", "tagbox") or question.get("multiSelect"):
        return {f"{name}__{pick}".strip(): 1 for pick in answer}
    if kind == "ranking":
        return {f"{name}__{pick}": rank for rank, pick in enumerate(answer, 1)}
    if kind in ("matrix", "multipletext"):
        return {f"{name}__{row}": value for row, value in answer.items()}
    if kind in ("matrixdropdown", "matrixdynamic", "paneldynamic"):
        rows = answer.items() if kind == "matrixdropdown" else enumerate(answer)
        inner = by_value_name({"elements": question.get("templateElements", ())})
        cells = {}
        for i, row in rows:
            for key, value in row.items():
                child = inner.get(key, {})
                is_panel = child.get("type") == "paneldynamic"
                own = expected_cells(child, value) if is_panel else {key: value}
                cells |= {f"{name}__{i}__{end}": cell for end, cell in own.items()}
        return cells
    if name.endswith("-total"):
        return {f"{name}__{column}": value for column, value in answer.items()}
    if kind == "file":
        return {name: "; ".join(file["content"] for file in answer)}
    return {name: answer}


def holds(row, key, value):
    keys = [
        key.replace("-total", "__total").replace("-Comment", comment)
        for comment in ("__other_text", "__comment")
    ]
    return any(
        cell and (cell if isinstance(value, str) else json.loads(cell)) == value
        for cell in map(row.get, keys)
    )


async def test_every_real_answer_reaches_its_cell(admin, anyone, shared):
    paths = sorted((shared / "surveyjs/forms").glob("*.json"))
    checked, wrong = 0, []
    for path in paths:
        definition = json.loads(path.read_text())
        lines = (shared / "surveyjs/cases" / f"{path.stem}.jsonl").read_text().splitlines()
        form = await admin.live_form(definition, path.stem)
        sent = {
            (await anyone.submit(form, case["clean"]))["id"]: case["clean"]
            for case in map(json.loads, lines)
            if case["valid"]
        }

        rows = await admin.export(form, raw=True)

        assert [row["Id"] for row in rows] == list(sent), path.stem
        questions = by_value_name(definition)
        for row in rows:
            for name, answer in sent[row["Id"]].items():
                question = questions.get(name, {"name": name, "type": "comment"})
                for key, value in expected_cells(question, answer).items():
                    checked += 1
                    if not holds(row, key, value):
                        wrong.append((path.stem, key, value))

    assert wrong == []
    assert len(paths) == 21
    assert checked > 5000
