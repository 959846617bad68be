import type { SurveyModel } from "survey-core";
import { isJsonObject, type JsonObject } from "../model/json.js";
import { setVariables } from "./hostVariables.js";
import type { Remote } from "./remote.js";

const ALL_AT_A_GLANCE = {
  readOnly: true,
  mode: "display",
  questionsOnPageMode: "singlePage",
  firstPageIsStartPage: false,
  firstPageIsStarted: false,
  showNavigationButtons: false,
  showProgressBar: false,
  showTOC: false,
  showTimer: false,
  timeLimit: 0,
  timeLimitPerPage: 0,
  cookieName: "",
  autoGrowComment: true,
  autoFocusFirstQuestion: false,
  lazyRenderEnabled: false,
  triggers: [],
};

/** Every page at once, to read or print. */
export function reviewModel(
  remote: Remote,
  answers: JsonObject,
  variables: JsonObject,
): SurveyModel {
  const definition = unfolded(remote.opened.definition as JsonObject);
  const survey = remote.newModel({ ...definition, ...ALL_AT_A_GLANCE });
  setVariables(survey, variables);
  survey.data = answers;
  return survey;
}

/** On paper, nothing can be expanded, and a panel has no tabs. */
function unfolded(definition: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(definition), (_, part: unknown) => {
    if (!isJsonObject(part) || typeof part.type !== "string") return part;
    const asList = { displayMode: "list", renderMode: undefined, panelsState: "default" };
    return { ...part, state: "default", ...(part.type === "paneldynamic" && asList) };
  }) as JsonObject;
}
