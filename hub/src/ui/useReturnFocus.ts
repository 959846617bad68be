import { useEffect, useState } from "react";

let lastOnPage: Element | null = null;
document.addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && !target.closest("[role=dialog], [role=menu]"))
    lastOnPage = target;
});

/**
 * Mantine gives the focus back when a dialog closes, but not when it unmounts. A dialog that took
 * over from another gives it to what opened the first.
 */
export function useReturnFocus(): void {
  const [openers] = useState([document.activeElement, lastOnPage]);
  useEffect(
    () => () => {
      const opener = openers.find((one) => one?.isConnected && one !== document.body);
      if (opener instanceof HTMLElement) opener.focus();
    },
    [openers],
  );
}
