import { CalculatedValue, Question, type Base, type SurveyModel } from "survey-core";
import type { JsonObject } from "../model/json.js";

const COMPUTING = ["expression", "defaultValueExpression", "setValueExpression", "totalExpression"];

/** Gives a model the answers as the server stored them, for its closing page and its redirect. */
export function showStored(survey: SurveyModel, answers: JsonObject): void {
  const isStored = (element: Base): boolean =>
    element instanceof Question
      ? Object.hasOwn(answers, element.rootParentQuestion.getValueName())
      : element instanceof CalculatedValue && Object.hasOwn(answers, element.name);
  // The browser could compute another value, as from its own clock.
  survey.onExpressionRunning.add((_, options) => {
    if (COMPUTING.includes(options.propertyName) && isStored(options.element))
      options.allow = false;
  });
  for (const { name } of survey.calculatedValues.filter(isStored))
    survey.setVariable(name, answers[name]);
  survey.data = structuredClone(answers);
}
