import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formgate.domain.errors import InvalidError
from formgate.surveyjs.columns import CellType
from formgate.surveyjs.definitions import check_structure
from formgate.surveyjs.endatix import LEADING_KEYS, CrunchTable, EndatixTable


def ask(kind, name, **settings):
    return {"type": kind, "name": name, **settings}


def panel(name, *children, **settings):
    return ask("paneldynamic", name, templateElements=list(children), **settings)


def form(*elements, **settings):
    return {"elements": list(elements), **settings}


def table_of(*elements):
    return EndatixTable([form(*elements)])


def keys(table):
    return [column.key for column in table.columns]


def flat(table, answers):
    return dict(zip(keys(table), table.row(answers), strict=True))


def categories(column):
    return [(each.value, each.code, each.label["default"]) for each in column.categories]


def variables(crunch, **options):
    return crunch.shoji("Export", **options)["body"]["table"]["metadata"]


def exactly(value):
    """Unlike `==`, tells `true` from `1`."""
    return json.dumps(value, sort_keys=True, indent=1)


def golden_cases(shared, ending):
    folder = shared / "reporting/golden"
    for path in sorted(folder.glob(f"*-{ending}.json")):
        case = path.name.removesuffix(f"-{ending}.json")
        parts = folder.glob(f"{case}-*.json")
        files = {p.stem.removeprefix(f"{case}-"): json.loads(p.read_bytes()) for p in parts}
        max_rows = 2 if case == "matrixdynamic" else 10
        yield case, EndatixTable([files["definition"]], max_rows=max_rows), files


def test_golden_keys(shared):
    cases = list(golden_cases(shared, "expected-keys"))
    assert len(cases) == 20
    for case, table, files in cases:
        assert keys(table) == files["expected-keys"], case


def test_golden_rows(shared):
    cases = list(golden_cases(shared, "expected-flat"))
    assert len(cases) == 10
    for case, table, files in cases:
        assert exactly(flat(table, files["submission"])) == exactly(files["expected-flat"]), case


def test_golden_codebooks_and_aliases(shared):
    [(_, table, files)] = golden_cases(shared, "expected-codebook")
    book, expected = table.codebook(), files["expected-codebook"]
    assert exactly(book) == exactly(expected)
    for part in ("questions", "columns", "choiceCatalogs"):
        assert list(book[part]) == list(expected[part])
    crunch = CrunchTable(table)
    assert exactly(crunch.shoji("Form export")) == exactly(files["expected-shoji-codebook"])
    assert list(crunch.aliases.items()) == list(files["expected-crunch-export-keys"].items())


def test_columns_come_in_four_blocks():
    definition = form(
        ask("radiogroup", "car", choices=["vw"], valuePropertyName="make"),
        panel("driven", ask("text", "model"), valueName="car"),
        panel("loop", ask("text", "why"), loopSource=["pet"]),
        ask("html", "note"),
        {"type": "Panel", "elements": [ask("DropDown", " pet ", choices=["cat"])]},
        panel("plain", ask("text", "x"), maxPanelCount=1),
        pages=[{"elements": [ask("text", "first")], "questions": [ask("text", "legacy")]}],
        calculatedValues=[{"name": "sum"}, {"name": "hidden", "includeIntoResult": False}],
    )
    assert [(column.key, column.root) for column in EndatixTable([definition]).columns] == [
        ("first", "first"),
        ("pet", "pet"),
        ("plain__0__x", "plain"),
        ("loop__cat__why", "loop"),
        ("vw__model", "driven"),
        ("sum", "sum"),
    ]


CHOICES = [1, " b ", {"text": "c"}, True, "", {"value": None, "text": "d"}]
SCALE = {"rows": ["r"], "columns": ["low", 7, {"value": 9, "text": "high"}]}
FILES = [{"content": "u", "name": "n"}, {"name": "m"}, "s", 5]


@pytest.mark.parametrize(
    ("kind", "settings", "answer", "cells"),
    [
        ("checkbox", {"choices": CHOICES}, ["1", "b", "z"], {"q__1": 1, "q__b": 1, "q__c": 0}),
        ("imagepicker", {"choices": [1, 2], "multiSelect": True}, 2, {"q__1": 0, "q__2": 1}),
        ("checkbox", {"choicesFromQuestion": "x", "hasOther": True}, ["a"], {}),
        ("ranking", {"choices": [1, 2, 3]}, [3, 1, 3], {"q__1": 2, "q__2": 0, "q__3": 1}),
        ("ranking", {"choices": [1]}, None, {"q__1": 0}),
        (
            "dropdown",
            {"showOtherItem": True},
            {"other": 1},
            {"q": {"other": 1}, "q__other_text": 1},
        ),
        ("matrix", SCALE, {"r": "low"}, {"q__r": 1}),
        ("matrix", SCALE, {"r": "high"}, {"q__r": 2}),
        ("matrix", SCALE, {"r": 9}, {"q__r": 9}),
        ("matrix", SCALE, {"r": "unknown"}, {"q__r": None}),
        ("matrix", SCALE, {"r": ["low"]}, {"q__r": None}),
        ("matrix", {"rows": ["r"], "columns": [1]}, {"r": "1"}, {"q__r": "1"}),
        ("matrix", {"rows": ["r "], "columns": ["a"]}, {"r ": "a"}, {"q__r": None}),
        ("matrixdynamic", {"columns": ["c"], "rowCount": 1}, [{"c": 1}, {"c": 2}], {"q__0__c": 1}),
        ("matrixdynamic", {"columns": ["c"], "maxRowCount": -1, "rowCount": 1}, [{"c": 1}], {}),
        ("file", {}, FILES, {"q": "u; m; s"}),
        ("file", {}, [], {"q": None}),
        ("file", {}, {"name": "n"}, {"q": {"name": "n"}}),
        ("text", {"valueName": "elsewhere"}, "a", {"q": "a"}),
    ],
)
def test_cells(kind, settings, answer, cells):
    assert exactly(flat(table_of(ask(kind, "q", **settings)), {"q": answer})) == exactly(cells)


def test_a_plain_panel_is_raw_and_cut():
    static = ask("panel", "box", elements=[ask("text", "lost")])
    people = panel("p", ask("checkbox", "c", choices=["a"]), static, panel("inner"))
    table = EndatixTable([form(people)], max_rows=2)
    assert flat(table, {"p": [{"c": ["a"], "lost": 1}, 5, {"c": ["a"]}]}) == {
        "p__0__c": ["a"],
        "p__0__box": None,
        "p__1__c": None,
        "p__1__box": None,
    }
    assert len(table_of(people | {"maxPanelCount": 50}).columns) == 20


def test_nested_source_loops():
    inner = panel("in", ask("ranking", "r", choices=["x"]), loopSource=["size"])
    size = ask("checkbox", "size", choices=["s", "l"])
    table = table_of(
        ask("dropdown", "a", choices=[1]),
        ask("dropdown", "b", choices=["1"], showOtherItem=True),
        panel("out", inner, size, loopSource=["a", "b", "missing"], valueName="v"),
    )
    first = {"itemValue": 1, "size": ["l"], "in": [{"itemValue": "l"}]}
    assert list(flat(table, {"v": [first, {"itemValue": "1", "size": ["s"]}]}).items())[3:] == [
        ("out__1__size__s", 0),
        ("out__1__size__l", 1),
        ("out__other__size__s", 0),
        ("out__other__size__l", 0),
        ("in__1__s__r__x", None),
        ("in__1__l__r__x", 0),
        ("in__other__s__r__x", None),
        ("in__other__l__r__x", None),
    ]
    assert table.codebook()["columns"]["in__1__l__r__x"]["loopPath"] == [
        {"panelValueName": "v", "propertyName": "itemValue", "choiceValue": "1"},
        {"panelValueName": "in", "propertyName": "itemValue", "choiceValue": "l"},
    ]


def test_driven_loops_keep_only_the_innermost_questions():
    table = table_of(
        ask(
            "checkbox", "cars", choices=["vw", "kia"], valuePropertyName="make", showOtherItem=True
        ),
        panel(
            "outer",
            ask("text", "lost"),
            ask("checkbox", "faults", choices=["rust"], valuePropertyName="fault"),
            panel("inner", ask("text", "cost"), ask("tagbox", "tags"), valueName="faults"),
            valueName="cars",
        ),
    )
    answers = {"cars": [{"make": "kia", "faults": [{"fault": "rust", "cost": 9, "tags": ["a"]}]}]}
    assert list(flat(table, answers).items()) == [
        ("vw__rust__cost", None),
        ("kia__rust__cost", 9),
        ("vw__rust__tags", None),
        ("kia__rust__tags", ["a"]),
    ]


def test_versions_append_and_keep_their_first_reading():
    old = form(ask("checkbox", "c", choices=["a", "b"]), ask("file", "f"), ask("text", "gone"))
    new = form(ask("text", "f"), ask("checkbox", "c", title="New", choices=["z", "a"]))
    table = EndatixTable([old, new])
    assert list(flat(table, {"c": ["z", "b"], "f": ["x", "y"], "gone": 1}).items()) == [
        ("c__a", 0),
        ("c__b", 1),
        ("f", "x; y"),
        ("gone", 1),
        ("c__z", 1),
    ]
    assert table.columns[1].title() == "New - b"
    book = table.codebook()
    assert [(c["value"], c["id"]) for c in book["questions"]["c"]["choices"]] == [
        ("z", 1),
        ("a", 2),
    ]
    assert [c["value"] for c in book["choiceCatalogs"]["c"]["choices"]] == ["a", "b", "z"]
    assert book["columns"]["f"]["surveyJsType"] == book["questions"]["gone"]["surveyJsType"]


def test_crunch_ids_stay_put_and_take_the_newest_labels():
    renamed = {"value": "b", "text": {"default": "Bee", "de": "Biene"}}
    table = EndatixTable(
        [form(ask("dropdown", "q", choices=c)) for c in (["a", "b"], [3, renamed])]
    )
    assert categories(table.columns[0]) == [("a", 1, "a"), ("b", 2, "Bee"), (3, 3, "3")]
    crunch = CrunchTable(table)
    assert [crunch.row({"q": q}) for q in ("a", "b", "3", "z")] == [[1], [2], [3], [None]]
    assert categories(crunch.columns[0]) == [(1, 1, "a"), (2, 2, "Bee"), (3, 3, "3")]
    german = variables(crunch, locale="de")["q"]["categories"]
    assert [(each["id"], each["name"]) for each in german] == [
        (1, "a"),
        (2, "Biene (v1: b)"),
        (3, "3"),
    ]
    assert table.codebook()["locales"] == ["default", "de"]


def test_a_changed_scale_keeps_labels_true():
    old = ask("matrix", "m", rows=["r"], columns=["bad", "good"])
    new = ask("matrix", "m", rows=["r", "s"], columns=["great", "good", "bad"])
    table = EndatixTable([form(old), form(new)])
    assert table.row({"m": {"r": "great", "s": "great"}}) == [None, 1]
    assert table.row({"m": {"r": "bad", "s": "bad"}}) == [1, 3]
    assert categories(table.columns[0]) == [(1, 1, "bad"), (2, 2, "good")]
    assert categories(table.columns[1]) == [(3, 1, "bad"), (2, 2, "good"), (1, 3, "great")]
    crunch = CrunchTable(table)
    assert crunch.row({"m": {"r": "bad", "s": "bad"}}) == [1, 1]
    assert [c["name"] for c in variables(crunch)["m"]["categories"]] == ["bad", "good", "great"]


def test_a_numeric_scale_is_labelled_by_what_its_cells_hold():
    [column] = table_of(ask("matrix", "m", **SCALE)).columns
    assert categories(column) == [(1, 1, "low"), (7, 2, "7"), (9, 3, "high")]


def test_namesakes_in_two_panels_keep_their_own_labels():
    def holder(name):
        return panel(name, ask("dropdown", "q", choices=[{"value": 1, "text": name}]))

    columns = table_of(holder("cat"), holder("dog")).columns
    assert categories(columns[0]) == [(1, 1, "cat")]
    assert categories(columns[10]) == [(1, 1, "dog")]


def test_the_crunch_projection():
    table = table_of(ask("slider", "s", sliderType="range"), ask("boolean", "b"), ask("text", "t"))
    assert [column.type for column in table.columns] == [
        CellType.ANY,
        CellType.BOOLEAN,
        CellType.TEXT,
    ]
    crunch = CrunchTable(table)
    assert exactly(crunch.row({"s": [2, 8], "b": False, "t": True})) == exactly([2, 8, 0, 1])
    assert crunch.row({"s": 2}) == [None] * 4
    assert crunch.header(separator=".") == [*LEADING_KEYS, "s.min", "s.max", "b", "t"]
    assert crunch.header(aliased=True) == [*LEADING_KEYS, "Q1_1", "Q1_2", "Q2", "Q3"]
    assert categories(crunch.columns[2]) == [(1, 1, "Yes"), (0, 0, "No")]


def test_loops_are_projected_and_aliased():
    color = ask("dropdown", "color", choices=["red", "blue"])
    loop = panel("p", color, ask("tagbox", "t", choices=["x"]), loopSource=["car"])
    crunch = CrunchTable(table_of(ask("checkbox", "car", choices=["vw", "kia"]), loop))
    answers = {"car": ["kia"], "p": [{"itemValue": "kia", "color": "blue", "t": ["x"]}]}
    assert crunch.row(answers) == [0, 1, None, 0, 2, 1]
    found = list(variables(crunch, aliased=True).items())[len(LEADING_KEYS) :]
    assert [(alias, [part["alias"] for part in each["subvariables"]]) for alias, each in found] == [
        ("Q1", ["Q1_1", "Q1_2"]),
        ("p--color", ["Q4", "Q2"]),
        ("Q3_2", ["Q3"]),
        ("Q5_2", ["Q5"]),
    ]


def test_an_array_gives_way_to_the_column_of_an_older_version():
    versions = [form(ask(kind, "q", choices=["a"])) for kind in ("radiogroup", "checkbox")]
    found = variables(CrunchTable(EndatixTable(versions)))
    assert (found["q"]["type"], found["q"]["name"]) == ("categorical", "q")
    assert (found["q_2"]["type"], found["q_2"]["name"]) == ("multiple_response", "q -- 2")


def texts(count):
    return [ask("text", f"t{number}") for number in range(count)]


def wide(name, count):
    return ask("checkbox", name, choices=list(range(count)))


def nest(depth):
    return panel(f"p{depth}", nest(depth - 1)) if depth else ask("text", "t")


def square(size):
    inner = panel("in", ask("text", "t"), loopSource=["a"])
    return [wide("a", size), panel("out", inner, loopSource=["a"])]


def columns_numbering(count):
    return [*(wide(f"c{number}", 2000) for number in range(7)), wide("last", count - 14_000)]


def grid(rows):
    return [ask("matrixdropdown", "m", rows=list(range(rows)), columns=["a", "b"])]


@pytest.mark.parametrize(
    ("build", "limit", "cause"),
    [
        (texts, 1500, "1,500 questions"),
        (lambda count: [wide("c", count)], 2500, '"c" has more than 2,500 choices'),
        (grid, 1250, "2,500 cells"),
        (lambda depth: [nest(depth)], 5, "5 levels"),
        (square, 100, '"in" has more than 10,000 loop combinations'),
        (columns_numbering, 16_000, "16,000 columns"),
    ],
)
def test_limits(build, limit, cause):
    table_of(*build(limit))
    with pytest.raises(InvalidError, match=f"{cause}.*default profile can export"):
        table_of(*build(limit + 1))


def test_the_column_limit_holds_over_all_versions():
    with pytest.raises(InvalidError, match="16,000 columns over all its versions"):
        EndatixTable([form(*columns_numbering(16_000)), form(*texts(1))])


DRIVER = ask("checkbox", "d", choices=["x"], valuePropertyName="v")


@pytest.mark.parametrize(
    ("elements", "cause"),
    [
        ([ask("checkbox", "a", choices=["other"], showOtherItem=True)], "a__other"),
        ([ask("checkbox", "a", choices=["b"]), ask("text", "a__b")], "a__b"),
        ([ask("checkbox", "a", choices=["b"]), ask("text", "a--b")], "a--b"),
        ([ask("slider", "a", sliderType="range"), ask("text", "a__min")], "a__min"),
        ([ask("text", "Id")], "Id"),
        ([DRIVER, panel("p", valueName="d"), panel("q", valueName="d")], "d"),
    ],
)
def test_collisions_are_named(elements, cause):
    with pytest.raises(InvalidError, match=f'"{cause}".*default profile can export'):
        CrunchTable(table_of(*elements)).header()


def check_consistent(definitions, responses):
    """Rows fit their columns, and both codebooks describe exactly those columns."""
    table = EndatixTable(definitions, max_rows=2)
    crunch = CrunchTable(table)
    assert list(json.loads(json.dumps(table.codebook()))["columns"]) == sorted(keys(table))
    for answers in responses:
        assert len(table.row(answers)) == len(table.columns)
        assert len(crunch.row(answers)) == len(crunch.columns)
    for aliased in (False, True):
        found = variables(crunch, aliased=aliased).values()
        described = [part["alias"] for each in found for part in each.get("subvariables", [each])]
        assert sorted(described) == sorted(crunch.header(aliased=aliased))
        assert len({each["name"] for each in found}) == len(found)


def test_real_forms(shared):
    paths = sorted((shared / "surveyjs/forms").glob("*.json"))
    refused = {}
    for path in paths:
        lines = (shared / "surveyjs/cases" / f"{path.stem}.jsonl").read_text().splitlines()
        try:
            check_consistent([json.loads(path.read_text())], [json.loads(x)["data"] for x in lines])
        except InvalidError as error:
            refused[path.stem] = error.message.split('"')[1]
    assert len(paths) == 21
    # Each of these has two questions of one name.
    assert refused == {
        "bc_probate_primary": "vehicleInfoPanel__0__vehicleJointAlive",
        "library_kitchen_sink": "suggestions",
        "skincare_quiz": "question11",
    }


NAMES = st.sampled_from(["a", "b", "c", "d", "e", " a", "a__b", "other", ""])
WORDS = NAMES | st.sampled_from(["value", "text", "name", "itemValue", "range", "a-Comment"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
TYPES = "text boolean slider dropdown checkbox ranking file multipletext html custom matrix"
LISTS = ["choices", "rows", "columns", "items", "loopSource"]
SETTINGS = "title description valueName valuePropertyName showOtherItem sliderType inputType"
ODD = st.dictionaries(
    st.sampled_from([*LISTS, *SETTINGS.split(), "rowCount", "maxPanelCount", "valueTrue"]),
    JSON,
    max_size=2,
)


def elements_of(types, **required):
    usual = st.fixed_dictionaries(
        {"type": st.sampled_from(types), "name": NAMES, **required},
        optional=dict.fromkeys(LISTS, st.lists(NAMES, max_size=3, unique=True))
        | {"valueName": NAMES, "valuePropertyName": NAMES, "showOtherItem": st.just(True)},
    )
    return st.builds(dict.__or__, usual, ODD)


ELEMENTS = st.recursive(
    elements_of([*TYPES.split(), "matrixdropdown", "matrixdynamic"]),
    lambda inner: (
        elements_of(["panel"], elements=st.lists(inner, max_size=3))
        | elements_of(["paneldynamic"], templateElements=st.lists(inner, max_size=3))
    ),
    max_leaves=4,
)
FORMS = st.fixed_dictionaries(
    {"elements": st.lists(ELEMENTS, max_size=4)}, optional={"calculatedValues": JSON}
)


@settings(max_examples=200)
@given(st.lists(FORMS, min_size=1, max_size=2), st.dictionaries(NAMES, JSON), JSON)
def test_any_form_gives_a_table_or_a_refusal(definitions, answers, anything):
    causes = []
    try:
        for definition in definitions:
            check_structure(definition)
        check_consistent(definitions, [answers, anything])
    except InvalidError as error:
        causes.append(error.message)
    assert all("default profile" in cause or "must be text" in cause for cause in causes)
