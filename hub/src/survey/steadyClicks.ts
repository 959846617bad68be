// A finger or a hand on a mouse moves a little between press and release.
const SLACK_PX = 8;

/**
 * Gives a click to the element that was pressed, even if the page has moved in between. Pressing
 * leaves the field that had the focus, which can remove its error or reveal another question.
 * Returns a function that stops it.
 */
export function keepClicksOnTarget(root: HTMLElement | null): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  let press: MouseEvent | undefined;

  root?.addEventListener("mousedown", (event) => (press = event), options);
  // The browser gives such a click to an ancestor, which may be outside the form.
  window.addEventListener(
    "click",
    (click) => {
      const pressed = press?.target as Element | undefined;
      const distance =
        press && Math.hypot(click.screenX - press.screenX, click.screenY - press.screenY);
      press = undefined;
      if (!pressed?.isConnected || pressed.contains(click.target as Node)) return;
      if (distance === undefined || distance > SLACK_PX) return;
      click.preventDefault();
      click.stopPropagation();
      pressed.dispatchEvent(new MouseEvent("click", click));
    },
    options,
  );
  return () => listening.abort();
}
