/** Variables that the host page sets on the model. Each other model of the response needs them. */
import type { SurveyModel } from "survey-core";
import type { JsonObject } from "../model/json.js";
import type { Opened } from "./remote.js";

/** Those that the form names, apart from its calculated values. */
export function hostVariables(survey: SurveyModel, opened: Opened): JsonObject {
  const text = JSON.stringify(opened.definition).toLowerCase();
  const computed = new Set(survey.calculatedValues.map(({ name }) => name.toLowerCase()));
  const names = survey.getVariableNames().filter((name) => !computed.has(name));
  return Object.fromEntries(
    names.filter((name) => text.includes(name)).map((name) => [name, survey.getVariable(name)]),
  );
}

export function setVariables(survey: SurveyModel, variables: JsonObject): void {
  for (const [name, value] of Object.entries(variables)) survey.setVariable(name, value);
}

/**
 * Ignores a variable that has an answer's name. SurveyJS would delete that answer and read the
 * variable in its place, while the server reads the answer.
 */
export function keepAnswersFromVariables(survey: SurveyModel): void {
  const answers = new Set(
    survey
      .getAllQuestions()
      .filter((question) => !question.isDescendantOf("nonvalue"))
      .map((question) => question.getValueName().toLowerCase()),
  );
  // The form sets its own variables through the same method.
  for (const { name } of survey.calculatedValues) answers.delete(name.toLowerCase());
  for (const trigger of survey.triggers) {
    if (trigger.getPropertyValue("isVariable"))
      answers.delete(String(trigger.getPropertyValue("setToName")).toLowerCase());
  }
  const setVariable = survey.setVariable.bind(survey);
  survey.setVariable = (name, value) => {
    if (name && !answers.has(name.toLowerCase())) setVariable(name, value);
  };
}
