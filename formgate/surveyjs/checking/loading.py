"""Takes out of a definition's objects what survey-core passes over when it loads them."""

from dataclasses import replace

from formgate.surveyjs.checking.source import Source

_IN_LISTS = {"dropdown", "tagbox"}
_WITH_OTHER = {"radiogroup", "checkbox", *_IN_LISTS}
_WITH_CHOICES = {"buttongroup", "imagepicker", "ranking", *_WITH_OTHER}
_WITH_PICKS = {"checkbox", "tagbox", "ranking"}
_MATRICES = {"matrix", "matrixdropdown", "matrixdynamic"}
_WITH_COMMENT = {"boolean", "file", "paneldynamic", "rating", *_MATRICES, *_WITH_CHOICES}

# The types that have a property, where other types of the same `Kind` lack it.
_TYPES_WITH: dict[str, set[str]] = {
    name: types
    for names, types in (
        ("showCommentArea hasComment", _WITH_COMMENT),
        ("showOtherItem hasOther", _WITH_OTHER),
        ("showNoneItem hasNone showRefuseItem showDontKnowItem", {"buttongroup", *_WITH_OTHER}),
        ("choicesVisibleIf choicesEnableIf hideIfChoicesEmpty", _WITH_CHOICES),
        ("choicesFromQuestion choicesByUrl", _WITH_CHOICES),
        ("choicesMin choicesMax choicesStep", {"dropdown"}),
        ("allowCustomChoices choicesLazyLoadEnabled dataList", _IN_LISTS),
        ("minSelectedChoices maxSelectedChoices", _WITH_PICKS),
        ("minSelectedAreas maxSelectedAreas", {"imagemap"}),
        ("valuePropertyName", {"imagemap", *_WITH_PICKS}),
        ("keyName", {"matrixdynamic", "paneldynamic"}),
    )
    for name in names.split()
}
# The same for the properties of a type's choices.
_TYPES_WHOSE_CHOICES_HAVE = {
    "showCommentArea": _WITH_CHOICES - {"imagepicker", "tagbox"},
    "isExclusive": _WITH_PICKS,
    "elements": {"radiogroup", "checkbox"},
}
# Rows are copied from their template through JSON, in which an expression question lacks these.
_LOST_BY_EXPRESSION_IN_ROW = {
    "readOnly",
    "enableIf",
    "defaultValue",
    "defaultValueExpression",
    "resetValueIf",
    "setValueIf",
    "setValueExpression",
}
_OF_TEXT_ITEM = {
    "name",
    "isRequired",
    "requiredErrorText",
    "inputType",
    "maskType",
    "maskSettings",
    "maxLength",
    "defaultValueExpression",
    "minValueExpression",
    "maxValueExpression",
    "validators",
}
# Older names of properties.
_RENAMED = {
    "questions": "elements",
    "hasComment": "showCommentArea",
    "hasOther": "showOtherItem",
    "hasNone": "showNoneItem",
    "isAllRowRequired": "eachRowRequired",
    "maxOthersLength": "maxCommentLength",
    "firstPageIsStarted": "firstPageIsStartPage",
    "maxTimeToFinish": "timeLimit",
    "insensitive": "caseInsensitive",
}


def _without(source: Source, names: set[str]) -> Source:
    if names.isdisjoint(source.json):
        return source
    return replace(source, json={k: v for k, v in source.json.items() if k not in names})


def _overridden(source: Source, *names: str) -> set[str]:
    """Of several names for one property, the last in the object wins, unless it holds nothing."""
    written = [k for k, value in source.json.items() if k in names and value not in (None, [])]
    return set(names) - {written[-1]} if written else set()


def loaded(source: Source) -> Source:
    older = _RENAMED.keys() & source.json.keys()
    return _without(source, {n for old in older for n in _overridden(source, old, _RENAMED[old])})


def loaded_form(source: Source) -> Source:
    form = _without(source, _overridden(source, "pages", "elements", "questions"))
    locale = form.text("locale")
    # English is survey-core's default, and so the language of texts marked "default".
    return replace(loaded(form), locale="" if locale == "en" else locale)


def loaded_question(source: Source, type_name: str, *, is_in_row: bool) -> Source:
    lacking = {n for n in _TYPES_WITH.keys() & source.json if type_name not in _TYPES_WITH[n]}
    if type_name == "expression" and is_in_row:
        lacking |= _LOST_BY_EXPRESSION_IN_ROW
    if type_name == "paneldynamic":
        lacking |= _overridden(source, "templateElements", "questions") | {"elements"}
    question = loaded(_without(source, lacking))
    choices = question.get("choices")
    if type(choices) is not list or dict not in map(type, choices):
        return question
    lacking = {name for name, types in _TYPES_WHOSE_CHOICES_HAVE.items() if type_name not in types}
    choices = [_without(Source(c), lacking).json if type(c) is dict else c for c in choices]
    return replace(question, json=question.json | {"choices": choices})


def loaded_text_item(source: Source) -> Source:
    return _without(source, source.json.keys() - _OF_TEXT_ITEM)
