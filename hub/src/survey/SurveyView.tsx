import { isFileUrl, isWebUrl } from "@formgate/client/internal/sanitize";
import { memo, type MouseEvent, type ReactNode } from "react";
import type { SurveyModel } from "survey-core";
import "survey-core/survey-core.fontless.css";
import { Survey } from "survey-react-ui";
import { keepClicksOnTarget } from "./steadyClicks";
import "./survey.css";

/** SurveyJS links to whatever a file answer holds, and those links pass no sanitizer. */
function guardLink(event: MouseEvent): void {
  const link = (event.target as Element).closest("a[href]");
  if (!link) return;
  const isAllowed = link.hasAttribute("download") ? isFileUrl : isWebUrl;
  if (!isAllowed(link.getAttribute("href") ?? "")) event.preventDefault();
}

// Rendering SurveyJS again would wipe the text in a field that has not been left yet.
export const SurveyView = memo(function SurveyView({ survey }: { survey: SurveyModel }): ReactNode {
  return (
    <div
      className="survey"
      ref={keepClicksOnTarget}
      onClickCapture={guardLink}
      onAuxClickCapture={guardLink}
    >
      <Survey model={survey} />
    </div>
  );
});
