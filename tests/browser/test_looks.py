"""What authors choose for a form's look reaches respondents readable."""

import pytest
from playwright.async_api import expect

from tests.browser.steps import PHONE, button, check_screen, field, see
from tests.support.api import questions

pytestmark = pytest.mark.asyncio(loop_scope="session")

BACKGROUND = "--sjs2-color-utility-surface-survey"
TEXT = "--sjs2-color-fg-basic-primary"
ACCENT = "--sjs2-color-project-brand-600"
THEMES = {
    "dark": {BACKGROUND: "#1e2421", TEXT: "#ffffff", ACCENT: "#1f6354"},
    "dark-background": {BACKGROUND: "navy", ACCENT: "gold"},
    "light-text": {TEXT: "rgba(255, 255, 255, 0.9)"},
    "light-on-light": {BACKGROUND: "#f6f4ee", TEXT: "#ffffff", ACCENT: "#1f6354"},
    "dark-on-dark": {BACKGROUND: "hsl(220 40% 12%)", TEXT: "#1e2421", ACCENT: "#ffffff"},
    "dark-cards": {"--sjs2-color-bg-basic-primary": "#222", BACKGROUND: "#000"},
    "older-names": {"--sjs-general-backcolor-dim": "#111", "--sjs-general-forecolor": "#eee"},
}
FIRST = [
    {"type": "html", "name": "hint", "html": "A hint"},
    {"type": "text", "name": "Name", "isRequired": True, "description": "In full"},
    {"type": "rating", "name": "Score", "defaultValue": 4},
    {"type": "dropdown", "name": "Town", "choices": ["Oslo", "Rome"], "defaultValue": "Oslo"},
    {"type": "boolean", "name": "Again", "defaultValue": True},
]
SAMPLE = {
    "title": "A visit",
    "pages": [{"title": "About you", "elements": FIRST}, questions("More")],
    "completedHtml": "Goodbye",
}
# The texts whose contrast with what is painted behind them is below 3, the least for large text.
FAINT_TEXTS = """(root) => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const paint = (colour) => {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => (c / 255) ** 2.2);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const lineage = (node) => (node ? [...lineage(node.parentElement), node] : []);
    const layers = (node) => [null, ...(node.matches(".sd-root-modern") ? ["::before"] : [])]
        .map((part) => getComputedStyle(node, part).backgroundColor);
    const hasText = (node) => [...node.childNodes].some((part) => part.nodeValue?.trim());
    return [...root.querySelectorAll("*")]
        .filter((node) => node.checkVisibility() && (hasText(node) || node.type === "text"))
        .filter((node) => {
            const { color } = getComputedStyle(node);
            if (/[,/] 0[)]$/.test(color)) return false;
            const ground = lineage(node).flatMap(layers).map(paint).pop();
            const ink = paint(color);
            return Math.max(ground / ink, ink / ground) < 3;
        })
        .map((node) => node.textContent || node.className);
}"""


async def faint_texts(page):
    # Colours change gradually.
    await page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    return await page.locator(".survey").evaluate(FAINT_TEXTS)


async def themed_form(api, name):
    colours, *words = name.split()
    content = {"cssVariables": THEMES[colours], "isPanelless": words == ["panelless"]}
    theme = await api.add_to_library("THEME", name, content)
    return await api.live_form(SAMPLE, themeId=theme["id"])


@pytest.mark.parametrize("name", [*THEMES, "light-on-light panelless", "dark-on-dark panelless"])
async def test_a_themes_text_is_readable(api, new_page, name):
    page = await new_page(**PHONE)
    await page.goto((await themed_form(api, name))["url"])
    await button(page, "Next").tap()
    await see(page, "Response required")
    await check_screen(page, f"theme-{name}")
    assert await faint_texts(page) == []
    await field(page, "Name").fill("Ada")
    await page.locator(".sd-dropdown").last.tap()
    await see(page, "Rome")
    assert await faint_texts(page) == []
    await page.get_by_role("option", name="Rome").tap()
    await button(page, "Next").tap()
    await see(page, "Previous")
    assert await faint_texts(page) == []
    await button(page, "Complete").tap()
    await see(page, "Goodbye")
    assert await faint_texts(page) == []


async def test_a_dark_theme_is_readable_in_the_builder(api, hub, server):
    form = await themed_form(api, "dark in the builder")
    await hub.goto(f"{server.url}/forms/{form['id']}/edit")
    await see(hub.locator(".survey"), "About you")
    await check_screen(hub, "theme-builder")
    assert await faint_texts(hub) == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Thanks, {a}.\n\nWrite to <shop@example.com>\nor <https://example.com/help>.", None),
        ("Sign as <your name>, if 1 < 2 & 3 > 2", None),
        ("Give your <title> and <address>\nat <time of day>", None),
        ("Write <b>us</b> a <a href='https://example.com'>note</a>.", "Write us a note."),
        ("<b>Thanks</b>\n<a.smith@example.com>", "Thanks\n<a.smith@example.com>"),
        (
            "<h3>Thanks</h3>\n<div>One\nline <i@example.com></div>",
            "Thanks\nOne line <i@example.com>",
        ),
    ],
)
async def test_a_closing_message_reads_as_it_was_written(api, page, message, shown):
    hint = {"type": "html", "name": "hint", "html": message}
    form = await api.live_form(
        {"elements": [*questions("a")["elements"], hint], "completedHtml": message}
    )
    expected = shown or message.replace("{a}", "<i>Ada")
    await page.goto(form["url"])
    await field(page, "a").fill("<i>Ada")
    await field(page, "a").blur()
    await expect(page.locator(".sd-html")).not_to_contain_text("Thanks, .")
    assert await page.locator(".sd-html").inner_text() == expected
    await button(page, "Complete").click()
    assert await page.locator(".sd-completedpage").inner_text() == expected
    await check_screen(page, f"closing-{len(message)}")
