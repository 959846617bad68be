/**
 * The part of a frame that is on screen. A frame is as tall as its form, so whatever is fixed to
 * the frame's edges can be far out of sight. The host page needn't help.
 */
import type { SurveyModel } from "survey-core";
import { isFramed } from "./mode";

// An observer reports only when a threshold is crossed, so one tall element would tell too little.
const STRIPS = 100;
const THRESHOLDS = Array.from({ length: 11 }, (_, index) => index / 10);
// Of a list that opens. `frame.css` makes the frame at least this tall meanwhile.
const LIST_HEIGHT_PX = 384;

const area = document.createElement("div");

/** Keeps `--above-view`, `--below-view` and `--view-height` up to date, for the style sheet. */
export function trackVisibleArea(): void {
  if (!isFramed) return;
  const ruler = document.createElement("div");
  ruler.className = "ruler";
  area.className = "visible-area";
  document.body.append(ruler, area);
  const seen = new Map<Element, DOMRectReadOnly>();
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, intersectionRect } of entries) seen.set(target, intersectionRect);
      publish([...seen.values()].filter(({ height }) => height > 0));
    },
    { threshold: THRESHOLDS },
  );
  const strips = Array.from({ length: STRIPS }, () =>
    ruler.appendChild(document.createElement("div")),
  );
  const measure = (): void => {
    observer.disconnect();
    for (const strip of strips) observer.observe(strip);
  };
  measure();
  addEventListener("resize", measure);
}

function publish(parts: DOMRectReadOnly[]): void {
  if (parts.length === 0) return;
  const top = Math.min(...parts.map((part) => part.top));
  const bottom = Math.max(...parts.map((part) => part.bottom));
  const { style } = document.documentElement;
  style.setProperty("--above-view", `${top}px`);
  style.setProperty("--below-view", `${Math.max(0, innerHeight - bottom)}px`);
  style.setProperty("--view-height", `${bottom - top}px`);
}

/** Has a model open its lists within the visible area. Returns a function that stops it. */
export function openListsInView(survey: SurveyModel): () => void {
  const place: Parameters<typeof survey.onPopupVisibleChanged.add>[0] = (_, options) => {
    if (!isFramed || !options.visible) return;
    options.popup.getAreaCallback = () => area;
    // The form may only just show, at the screen's edge.
    if (options.popup.displayMode === "overlay" && area.offsetHeight < LIST_HEIGHT_PX)
      document.getElementById(options.question.inputId)?.scrollIntoView({ block: "center" });
  };
  survey.onPopupVisibleChanged.add(place);
  return () => survey.onPopupVisibleChanged.remove(place);
}
