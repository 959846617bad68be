"""Moves through the Hub by its own router, since a reload for each screen would be slow."""

from tests.browser.axe import serious_violations
from tests.browser.steps import see

# The router is a prop of a component near React's root.
ATTACH = """() => {
  const root = document.getElementById("root");
  const find = (fiber) =>
    fiber && (fiber.memoizedProps?.router ?? find(fiber.child) ?? find(fiber.sibling));
  const key = Object.keys(root).find((name) => name.startsWith("__reactContainer"));
  window.router = find(root[key].stateNode.current);
  window.visited = new Set();
  router.subscribe(({ matches }) => visited.add(matches.at(-1).route.id));
}"""
ROUTES = """() => {
  const within = (routes, above) => routes.flatMap(({ id, path, children }) => {
    const address = path ? `${above}/${path}` : above;
    return children ? within(children, address) : [[id, address || "/"]];
  });
  return within(router.routes, "");
}"""
GO = """async ([address, text]) => {
  // Or the screen before could be judged in its place.
  if (document.querySelector("main").innerText.includes(text)) throw Error(`${text} shows already`);
  await router.navigate(address);
}"""
SHOWS = """(text) => document.querySelector("main")?.innerText.includes(text)
  && !document.querySelector(".mantine-Loader-root") && [...visited]"""


class Tour:
    def __init__(self, page):
        self.page = page
        self.violations = []
        self.visited = set()

    async def begin(self, url):
        await self.page.goto(url)
        await self.attach()

    async def attach(self):
        """To a sign-in screen that has just been loaded."""
        await see(self.page, "Sign in")
        await self.page.evaluate(ATTACH)

    async def go(self, address, text):
        await self.page.evaluate(GO, [address, text])
        # On each frame, where a locator would wait longer after each miss.
        visited = await self.page.wait_for_function(SHOWS, arg=text)
        self.visited.update(await visited.json_value())

    async def judge(self, name, also_dark=True):
        found = await serious_violations(self.page, also_dark)
        self.violations += [f"{name}: {each}" for each in found]

    async def visit(self, screens):
        for address, text in screens.items():
            await self.go(address, text)
            await self.judge(address)

    async def unvisited(self):
        return [path for key, path in await self.page.evaluate(ROUTES) if key not in self.visited]
