import type { MouseEvent, ReactNode } from "react";
import type { SurveyModel } from "survey-core";
import "survey-core/survey-core.fontless.css";
import { Survey } from "survey-react-ui";
import { isFileUrl, isWebUrl } from "./sanitize";
import "./survey.css";

/** SurveyJS links to whatever a file answer holds, and those links pass no sanitizer. */
function guardLink(event: MouseEvent): void {
  const link = (event.target as Element).closest("a[href]");
  if (!link) return;
  const isAllowed = link.hasAttribute("download") ? isFileUrl : isWebUrl;
  if (!isAllowed(link.getAttribute("href") ?? "")) event.preventDefault();
}

export function SurveyView({ survey }: { survey: SurveyModel }): ReactNode {
  return (
    <div className="survey" onClickCapture={guardLink} onAuxClickCapture={guardLink}>
      <Survey model={survey} />
    </div>
  );
}
