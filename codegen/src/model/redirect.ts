import type { SurveyModel } from "survey-core";

const IN_PARAMETER = /[?&#][^?&#=]*=[^&]*$/;

/** Where the form leads on completion. SurveyJS would let an answer's `&` or `#` end its parameter. */
export function redirectUrl(survey: SurveyModel): string {
  const rule = survey.navigateToUrlOnCondition.find(
    ({ expression }) => expression && survey.runCondition(expression),
  );
  const template = (rule ? rule.url : survey.navigateToUrl) || "";
  return template.replace(/\{[^{}]+\}/g, (placeholder, offset: number) => {
    const value = survey.processText(placeholder, false);
    return IN_PARAMETER.test(template.slice(0, offset)) ? encodeURIComponent(value) : value;
  });
}
