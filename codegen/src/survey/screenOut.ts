import type { PageModel } from "survey-core";
import type { WorkingCopy } from "./workingCopy.js";

/** Calls back in place of turning the page, when the definition's `screenOutIf` holds. */
export function onScreenOut(copy: WorkingCopy, screenOut: (condition: string) => void): void {
  const { survey } = copy;
  const condition = survey.screenOutIf as string | undefined;
  if (!condition || copy.isAmending) return;
  // "{consent} != 'yes'" holds on a welcome page too, where nobody has been asked yet.
  const holdsAfter = (page: PageModel | null): boolean =>
    Boolean(page?.questions.some((question) => question.hasInput)) && copy.meets(condition);

  survey.onCurrentPageChanging.add((_, options) => {
    const { isGoingForward, oldCurrentPage, newCurrentPage } = options;
    if (!isGoingForward || oldCurrentPage === newCurrentPage || !holdsAfter(oldCurrentPage)) return;
    options.allow = false;
    screenOut(condition);
  });
  survey.onStarted.add(() => {
    if (holdsAfter(survey.startPage)) screenOut(condition);
  });
}
