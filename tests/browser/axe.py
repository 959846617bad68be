"""axe-core, run on a page as it stands."""

from pathlib import Path

SOURCE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"

RUN = """async (only) => {
  // A colour that is still fading in has not reached its contrast.
  await new Promise(requestAnimationFrame);
  const ending = document.getAnimations().filter((each) => each instanceof CSSTransition);
  await Promise.allSettled(ending.map(({ finished }) => finished));
  // The lesser rules would be run only to be ignored. `getRules` doesn't tell their impact.
  const lesser = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  const options = { resultTypes: ["violations"], selectors: false, rules, ...only };
  // Not ours to change: SurveyJS's label with an `aria-label`, and GraphiQL's syntax colours.
  const exclude = [".sd-file__choose-btn", ".monaco-editor"];
  const { violations } = await axe.run({ exclude }, options);
  return violations.flatMap(({ id, nodes }) => nodes
    .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 300)} ${failureSummary}`));
}"""


async def serious_violations(page, also_dark=True):
    """Of every rule in the light scheme, and in the dark of those that depend on colour."""
    # Evaluated, since the page's policy would refuse a script element.
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(SOURCE.read_text())
    found = await page.evaluate(RUN, {})
    if not also_dark:
        return found
    await page.emulate_media(color_scheme="dark")
    dark = await page.evaluate(RUN, {"runOnly": ["color-contrast", "link-in-text-block"]})
    await page.emulate_media(color_scheme="light")
    return found + [f"In the dark, {each}" for each in dark]
