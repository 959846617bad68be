import type { ReactNode } from "react";
import { SurveyView } from "../survey/SurveyView";
import { useTexts } from "./language";
import { LanguageSwitch } from "./LanguageSwitch";
import { amending, type ReviewScreen, type Show } from "./screens";

/** A response to read, print or download. */
export function Review({ visit, survey, locales, show }: ReviewScreen & { show: Show }): ReactNode {
  const texts = useTexts();
  const { remote } = visit;

  async function download(): Promise<void> {
    const { archiveUrl } = await remote.withFreshUrls();
    if (archiveUrl) location.assign(archiveUrl);
  }

  return (
    <main className="review">
      <div className="bar actions screen-only">
        {remote.response.canEdit && (
          <button onClick={() => show(amending(visit))}>{texts.amend}</button>
        )}
        <button onClick={() => print()}>{texts.print}</button>
        {remote.opened.archiveUrl && (
          <button onClick={() => void download()}>{texts.download}</button>
        )}
        <LanguageSwitch survey={survey} locales={locales} />
      </div>
      <SurveyView survey={survey} />
    </main>
  );
}
