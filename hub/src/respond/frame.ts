/** What the page tells a site that embeds it. Any site may, so a message holds no answers. */
import { isFramed } from "./mode";

type Message =
  { type: "formgate:resize"; height: number } | { type: "formgate:scroll" | "formgate:completed" };

export function tellParent(message: Message): void {
  if (isFramed) window.parent.postMessage(message, "*");
}

/** The content's height, not the document's, which would never be less than the frame's. */
export function reportHeightOf(content: HTMLElement): void {
  if (!isFramed) return;
  document.documentElement.classList.add("framed");
  new ResizeObserver(() => {
    const height = Math.ceil(content.getBoundingClientRect().height);
    tellParent({ type: "formgate:resize", height });
  }).observe(content);
}
