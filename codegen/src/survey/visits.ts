/** Tells a reload from a new visit, which on a shared computer may be someone else's. */

// The longest that a form can be off screen within one visit, as while an app mounts it again.
const LONGEST_BREAK_MS = 30_000;

/** When this page took each response off its screen. Undefined while it is still there. */
const leftAt = new Map<string, number | undefined>();

const keyFor = (responseId: string): string => `formgate:left:${responseId}`;

/** What a tab remembers of a response that left its screen. */
interface Departure {
  at: number;
  historyLength: number;
}

/** Whether this tab had the response on screen until just now. */
export function isSameVisit(responseId: string): boolean {
  if (leftAt.has(responseId)) return isRecent(leftAt.get(responseId) ?? Date.now(), Date.now());
  const key = keyFor(responseId);
  try {
    const departure = JSON.parse(sessionStorage.getItem(key) ?? "null") as Departure | null;
    const loadedAt = Date.now() - performance.now();
    if (departure && isRecent(departure.at, loadedAt) && wasReloaded(departure)) return true;
    // Or reloading the question would be a way around it.
    sessionStorage.removeItem(key);
  } catch {
    // Storage is blocked.
  }
  return false;
}

function wasReloaded({ historyLength }: Departure): boolean {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // A frame can't see that its host page was reloaded, only that the tab went nowhere else.
  if (!load || (load.type === "navigate" && parent !== window))
    return history.length === historyLength;
  return load.type === "reload";
}

/** Counts the response as on screen until the signal aborts or the page unloads. */
export function trackVisit(responseId: () => string, signal: AbortSignal): void {
  let historyLength = history.length;
  // A host page can add entries of its own. By `pagehide`, the next page's may have been added.
  addEventListener("beforeunload", () => (historyLength = history.length), { signal });
  const leave = (): void => {
    try {
      const departure: Departure = { at: Date.now(), historyLength };
      sessionStorage.setItem(keyFor(responseId()), JSON.stringify(departure));
    } catch {
      // Storage is blocked, so there is no bookmark to resume either.
    }
  };
  leftAt.set(responseId(), undefined);
  addEventListener("pagehide", leave, { signal });
  signal.addEventListener("abort", () => {
    leftAt.set(responseId(), Date.now());
    leave();
  });
}

/** For an app that has no question of its own. */
export async function confirmInDialog(): Promise<boolean> {
  // A browser dismisses the dialog of a tab in the background, which would count as a no.
  while (document.hidden)
    await new Promise((shown) =>
      document.addEventListener("visibilitychange", shown, { once: true }),
    );
  return confirm(
    "This browser has earlier answers to this form. If they are yours, press OK to continue with them. Press Cancel to start a new response.",
  );
}

function isRecent(time: number, now: number): boolean {
  return now - time < LONGEST_BREAK_MS;
}
