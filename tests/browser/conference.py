"""A form with a question of each kind, and responses whose figures are easy to work out."""

SCALE = [{"value": 1, "text": "Poor"}, {"value": 2, "text": "Fair"}, {"value": 3, "text": "Good"}]
ROLES = [
    {"value": "res", "text": {"default": "Researcher", "de": "Forschende"}},
    {"value": "eng", "text": "Engineer"},
    {"value": "stu", "text": "Student"},
]
ABOUT = [
    {"type": "text", "name": "name", "title": "Your name"},
    {"type": "radiogroup", "name": "role", "title": "Your role", "choices": ROLES},
    {"type": "text", "inputType": "number", "name": "age", "title": "Your age"},
    {"type": "checkbox", "name": "days", "title": "Days attended", "choices": ["Mon", "Tue"]},
    {"type": "text", "inputType": "date", "name": "booked", "title": "When did you book?"},
]
OPINIONS = [
    {
        "type": "rating",
        "name": "recommend",
        "title": "How likely are you to recommend the conference to a colleague?",
        "rateMin": 0,
        "rateMax": 10,
    },
    {
        "type": "matrix",
        "name": "rate",
        "title": "Rate each part",
        "rows": [{"value": "talks", "text": "Talks"}, {"value": "food", "text": "Food"}],
        "columns": SCALE,
    },
    {"type": "ranking", "name": "city", "title": "Where next?", "choices": ["Oslo", "Porto"]},
    {
        "type": "paneldynamic",
        "name": "guests",
        "title": "Guests",
        "templateElements": [
            {"type": "text", "name": "guest", "title": "Name"},
            {"type": "boolean", "name": "dines", "title": "Stays for dinner"},
        ],
    },
]
DEFINITION = {
    "pages": [
        {"name": "about", "title": "About you", "elements": ABOUT},
        {"name": "opinions", "title": "Your opinion", "elements": OPINIONS},
    ]
}
COMPLETED = [
    ("Ada", "res", 36, ["Mon", "Tue"], "2026-03-01", 10, (3, 1), ["Porto", "Oslo"]),
    ("Ben", "eng", 9, ["Mon"], "2026-03-15", 9, (3, 2), ["Porto", "Oslo"]),
    ("Cleo", "res", 51, ["Tue"], "2026-04-02", 7, (2, 2), ["Oslo", "Porto"]),
    ("Dev", "stu", 24, ["Mon"], "2026-04-20", 3, (3, 3), ["Porto", "Oslo"]),
]
GUESTS = [{"guest": "Kim", "dines": True}, {"guest": "Lou", "dines": True}]


async def conference(api):
    """Four completed responses, and Eve's, which stops on the second page."""
    form = await api.live_form(DEFINITION, name="Conference feedback", answerChecking="OFF")
    names = [question["name"] for question in ABOUT + OPINIONS[:-1]]
    for row in COMPLETED:
        answers = dict(zip(names, row, strict=True))
        answers["rate"] = dict(zip(("talks", "food"), answers["rate"], strict=True))
        await api.submit(form, answers | {"guests": GUESTS})
    await api.anonymous.save(form, {"name": "Eve", "role": "eng"}, currentPage="opinions")
    return form
